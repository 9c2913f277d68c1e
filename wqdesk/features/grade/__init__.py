"""Grade: which samples are polluted, by a standard's rule?"""

from wqdesk.feature import Command, Feature, SidebarEntry, inside
from wqdesk.language import tr_noop

here = inside(__name__)
POLLUTION_PAGE = SidebarEntry(
    "pollution",
    tr_noop("Pollution"),
    tr_noop("Import a spreadsheet, then grade its samples by a standard or train a classifier here."),
    icon="flask",
    question=tr_noop("Which samples are polluted, and can a probe warn us early?"),
)
FEATURE = Feature(
    key="grade",
    title=tr_noop("Grade by a standard"),
    help_page="pollution.md",
    settings=here("results:GradeSettings"),
    run=here("analysis:grade"),
    result=here("results:Grading"),
    views=here("views:grading_section"),
    json=here("command:grading_json"),
    run_title=here("views:run_title"),
    depends_on=("limits",),
    version=2,
    upgrade=here("upgrade:upgrade"),
    commands=(
        Command("grade", tr_noop("grade samples by a standard"), here("command:add_options"), here("command:run")),
    ),
    sidebar=POLLUTION_PAGE,
    page=here("page:GradePage"),
    report_order=41,
)
