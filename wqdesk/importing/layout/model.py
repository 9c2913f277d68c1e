"""The layout of a sheet, and the analyst's answers about a file. Both are plain data."""

from dataclasses import dataclass, field
from enum import StrEnum

from wqdesk.importing.cells.dates import Order
from wqdesk.importing.files.source import DEFAULT_ENCODING


class Role(StrEnum):
    STATION = "station"
    DATE = "date"
    MEASURED = "measured"
    """Results, of what the column's header names: a parameter, a station or a date."""
    PARAMETER = "parameter"
    VALUE = "value"
    UNIT = "unit"
    LABEL = "label"
    IGNORED = "ignored"
    TIME = "time"
    YEAR = "year"
    MONTH = "month"
    DAY = "day"
    DEPTH = "depth"
    DEPTH_UNIT = "depth-unit"
    KIND = "kind"
    QUALIFIER = "qualifier"
    NON_DETECT = "non-detect"
    REJECTED = "rejected"
    LIMIT = "limit"
    LIMIT_UNIT = "limit-unit"
    FRACTION = "fraction"
    BASIS = "basis"


RESULT_ROLES = (Role.MEASURED, Role.VALUE)


@dataclass(frozen=True)
class Column:
    header: str
    role: Role
    parameter: str = ""
    unit: str = ""
    station: str = ""
    date: int = 0
    """The code of the header cell that dates this column."""
    of: int | None = None
    """The one result column that this qualifier, limit or unit belongs to."""
    why: str = ""
    """Why it is ignored."""


@dataclass(frozen=True)
class Question:
    """Something that the file leaves open. `answer` names the field of Answers that settles it."""

    answer: str
    text: str

    @property
    def option(self) -> str:
        return "--" + self.answer.replace("_", "-")


@dataclass(frozen=True)
class Layout:
    header: tuple[int, int] = (0, 0)
    """The first and last header row."""
    columns: tuple[Column, ...] = ()
    station: str = ""
    """For the whole sheet, where no column names one."""
    fraction: str = ""
    """Total or dissolved, where the sheet's name says so."""
    date_order: Order | None = None
    decimal: str = "."
    year: int | None = None
    skipped: str = ""
    """Why the sheet is not read."""
    questions: tuple[Question, ...] = ()
    notes: tuple[str, ...] = ()

    def all_with(self, *roles: Role) -> list[int]:
        return [index for index, column in enumerate(self.columns) if column.role in roles]

    def first_with(self, role: Role) -> int | None:
        return next(iter(self.all_with(role)), None)

    @property
    def signature(self) -> str:
        """Equal for sheets with the same header, whose roles can be remembered."""
        return "\t".join(column.header for column in self.columns)


@dataclass(frozen=True)
class Answers:
    encoding: str = DEFAULT_ENCODING
    date_order: Order | None = None
    decimal: str | None = None
    year: int | None = None
    as_station: str = ""
    as_parameter: str = ""
    sheets: tuple[str, ...] | None = None
    """None reads every visible sheet that holds results."""
    named_columns: dict[Role, str] = field(default_factory=dict)
    """A role's column, by its header or letter."""
    header_rows: dict[str, tuple[int, int]] = field(default_factory=dict)
    """By sheet name."""
    roles: dict[str, dict[int, Role]] = field(default_factory=dict)
    """By layout signature, then column."""
