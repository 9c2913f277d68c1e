"""Classify: can a classifier tell whether a sample is polluted?"""

from wqdesk.feature import Command, Feature, inside
from wqdesk.features.grade import POLLUTION_PAGE
from wqdesk.language import tr_noop

here = inside(__name__)
FEATURE = Feature(
    key="classify",
    title=tr_noop("Compare classifiers"),
    help_page="pollution.md",
    settings=here("results:ClassifySettings"),
    run=here("analysis:classify"),
    result=here("results:Classification"),
    views=here("views:classification_section"),
    json=here("command:classification_json"),
    run_title=here("views:run_title"),
    depends_on=("limits",),
    version=2,
    upgrade=here("upgrade:upgrade"),
    commands=(
        Command("classify", tr_noop("compare pollution classifiers"), here("command:add_options"), here("command:run")),
    ),
    sidebar=POLLUTION_PAGE,
    page=here("page:ClassifyPage"),
    report_order=42,
)
