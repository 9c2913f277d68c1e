"""One sample: what is the grade of these typed results, and what does the classifier call them?"""

from wqdesk.feature import Feature, inside
from wqdesk.features.grade import POLLUTION_PAGE
from wqdesk.language import tr_noop

here = inside(__name__)
FEATURE = Feature(
    key="one_sample",
    title=tr_noop("One sample"),
    help_page="pollution.md",
    sidebar=POLLUTION_PAGE,
    page=here("page:OneSamplePage"),
)
