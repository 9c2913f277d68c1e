"""The pages that need data. Importing this loads every heavy library, so it is done behind the Start page."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from wqdesk.gui.pages.base import Page
from wqdesk.gui.pages.compare import ComparePage
from wqdesk.gui.pages.data import DataPage
from wqdesk.gui.pages.estimate import EstimatePage
from wqdesk.gui.pages.network import NetworkPage
from wqdesk.gui.pages.plan import PlanPage
from wqdesk.gui.pages.pollution import PollutionPage

if TYPE_CHECKING:
    from wqdesk.gui.window import Window

PAGE_CLASSES: "dict[str, Callable[[Window], Page | PollutionPage]]" = {
    "Data": DataPage,
    "Network": NetworkPage,
    "Compare": ComparePage,
    "Plan": PlanPage,
    "Estimate": EstimatePage,
    "Pollution": PollutionPage,
}
