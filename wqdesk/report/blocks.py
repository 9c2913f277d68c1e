"""What a brief is made of. Word and PDF set the same blocks, so they say the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from wqdesk.presentation.charts import Chart, HeatMap
from wqdesk.presentation.views import View
from wqdesk.report.lettering import ALARM_WASH, CAUTION_WASH, MUTED, NAVY

PAGE_CM, MARGIN_CM, TEXT_CM = (21.0, 29.7), 2.0, 17.0
TABLE_POINTS, FIGURE_POINTS = 9, 16
_ROWS_KEPT_TOGETHER = 7
PIXELS_ACROSS = 680
"""A picture that is this wide fills the width of the text."""

Role = Literal["title", "heading", "subheading", "headline", "body", "bullet", "risk", "notice", "caption", "note"]


class Style(NamedTuple):
    """The look of a paragraph, with its size and spaces in points."""

    size: float
    before: float = 0
    after: float = 5
    bold: bool = False
    colour: str = "000000"
    fill: str = ""
    keep_with_next: bool = False


STYLES: dict[Role, Style] = {
    "title": Style(21, after=10, bold=True, colour=NAVY),
    "heading": Style(15, 16, 6, bold=True, colour=NAVY, keep_with_next=True),
    "subheading": Style(12, 12, 4, bold=True, colour=NAVY, keep_with_next=True),
    "headline": Style(12, 0, 7, bold=True, keep_with_next=True),
    "body": Style(10, 4, 3),
    "bullet": Style(10, after=4),
    "risk": Style(10, 4, 9, fill=ALARM_WASH),
    "notice": Style(10, 8, 4, fill=CAUTION_WASH),
    "caption": Style(9, 10, 3, bold=True, colour=NAVY, keep_with_next=True),
    "note": Style(9, 3, 6, colour=MUTED),
}


@dataclass(frozen=True)
class Text:
    role: Role
    text: str
    lead_in: str = ""
    """Comes first, in bold."""


@dataclass(frozen=True)
class Caption:
    """A caption whose number stands apart from the words around it, since Word counts captions itself."""

    of: Literal["Figure", "Table"]
    before: str
    number: int
    after: str


@dataclass(frozen=True, eq=False)
class Picture:
    shown: Chart | HeatMap
    view: View
    description: str
    noted: bool
    """A note follows, which must stay on its page."""


class Cell(NamedTuple):
    text: str
    right: bool = False
    fill: str = ""
    bold: bool = False
    italic: bool = False
    colour: str = ""
    """Of the text, if it is not the usual."""
    size: float = TABLE_POINTS


@dataclass(frozen=True)
class Table:
    shares: Sequence[float]
    """Each column's share of the width."""
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    noted: bool = False
    as_cards: bool = False
    """Each column is a card: there are gaps between the columns, and no rules between the rows."""

    def keeps_with_next(self, row: int) -> bool:
        """Whether no page may end after a row. A short table stays whole, and a long one leaves no row alone."""
        if row == len(self.rows) - 1:
            return self.noted
        return len(self.rows) <= _ROWS_KEPT_TOGETHER or row in (0, len(self.rows) - 2)


Block = Text | Caption | Picture | Table
