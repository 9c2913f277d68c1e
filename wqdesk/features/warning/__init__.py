"""Early warning: which of the new samples look polluted? On the command line it is `classify --apply`."""

from wqdesk.feature import Feature, inside
from wqdesk.features.grade import POLLUTION_PAGE
from wqdesk.language import tr_noop

here = inside(__name__)
FEATURE = Feature(
    key="warning",
    title=tr_noop("Early warning"),
    help_page="pollution.md",
    settings=here("analysis:WarningSettings"),
    run=here("analysis:screen"),
    result=here("analysis:Screening"),
    views=here("views:screening_section"),
    json=here("views:screening_json"),
    run_title=here("views:run_title"),
    version=2,
    upgrade=here("upgrade:upgrade"),
    sidebar=POLLUTION_PAGE,
    page=here("page:WarningPage"),
    report_order=40,
)
