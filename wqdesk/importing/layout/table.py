"""A sheet's table while its roles are worked out: its headers, its cells, and how its columns go together."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from wqdesk.data.names import name_key
from wqdesk.data.receipt import column_letters
from wqdesk.importing.cells.content import Content
from wqdesk.importing.cells.vocabulary import header_hints, header_word, parameter_kind
from wqdesk.importing.files.coded_rows import EMPTY
from wqdesk.importing.files.grid import Grid
from wqdesk.importing.layout.headers import read_headers
from wqdesk.importing.layout.model import TIME_ROLES, Question, Role
from wqdesk.importing.layout.titles import read_title
from wqdesk.language import Reason

_ROWS_COMPARED = 10_000


class Table:
    def __init__(self, grid: Grid, header_rows: tuple[int, int], own_width: int | None = None) -> None:
        """Columns from `own_width` on were looked up in another sheet."""
        self.grid, self.header_rows = grid, header_rows
        self.own_width = own_width or grid.codes.shape[1]
        self.title = read_title(grid, header_rows[0])
        self.headers = read_headers(grid, *header_rows, self.title.descriptions)
        self.body = grid.codes[header_rows[1] + 1 :]
        self.contents = [Content(grid, codes) for codes in self.body.T]

    @property
    def names(self) -> list[str]:
        """What a question calls each column: its header, or its letter where that would not tell it apart."""
        return column_names([header.text for header in self.headers])

    def find(self, name: str) -> int | None:
        """A column by its header, with or without the unit, or by its letter."""
        texts, names = [header.text for header in self.headers], [header.name for header in self.headers]
        for spellings in (texts, names, [column_letters(index) for index in range(len(texts))]):
            keys = [name_key(spelling) for spelling in spellings]
            if name_key(name) in keys:
                return keys.index(name_key(name))
        return None

    def word(self, index: int) -> tuple[str, int] | None:
        return header_word(self.headers[index].text) or header_word(self.headers[index].name)

    def hints(self, name: str, index: int) -> bool:
        return header_hints(name, self.headers[index].text)

    def names_a_parameter(self, index: int) -> bool:
        """Whether the header is that of something measured: a known parameter, or any name with a unit."""
        header = self.headers[index]
        return bool(parameter_kind(header.name) or (header.unit and not self.word(index)))


def column_names(headers: Sequence[str]) -> list[str]:
    return [text if text and headers.count(text) == 1 else column_letters(at) for at, text in enumerate(headers)]


class Relations:
    """How columns go together, measured on all the rows of some of the dates."""

    def __init__(self, table: Table, date: int | None) -> None:
        if date is None:
            self.rows = table.body[:_ROWS_COMPARED]
            self.rows = self.rows[self.rows.any(axis=1)]
            return
        dates = table.body[:, date]
        chosen = dates != EMPTY
        if len(dates) > _ROWS_COMPARED:
            number = pd.factorize(dates)[0]
            chosen &= number % (len(dates) // _ROWS_COMPARED) == number[chosen.argmax()] % (
                len(dates) // _ROWS_COMPARED
            )
        self.rows = table.body[chosen]

    def __len__(self) -> int:
        return len(self.rows)

    def count(self, *columns: int) -> int:
        """How many different combinations of cells these columns have."""
        return int(combinations([self.rows[:, column] for column in columns], len(self)).max(initial=-1)) + 1

    def repeats(self, *columns: int) -> int:
        """How many rows are the same as an earlier one in these columns."""
        return len(self) - self.count(*columns)

    def determines(self, first: int, second: int) -> bool:
        """Whether rows with the same cell in `first` have the same cell in `second`, but for a slip or two."""
        both = self.rows[:, [first, second]]
        both = both[both.all(axis=1)]
        pairs = int(combinations(list(both.T), len(both)).max(initial=-1)) + 1
        return 0 < pairs <= 1.05 * len(pd.unique(both[:, 0]))

    def equivalent(self, first: int, second: int) -> bool:
        """As a code and its name are."""
        return self.determines(first, second) and self.determines(second, first)


def combinations(columns: Sequence[np.ndarray], length: int) -> np.ndarray:
    """Number the different combinations of these columns of small whole numbers, in the order of their first rows."""
    number = np.zeros(length, np.int64)
    for column in columns:
        number = pd.factorize(number * (int(column.max(initial=0)) + 1) + column)[0]
    return number


class Roles:
    """The roles found so far, and what was asked or noted on the way."""

    def __init__(self, table: Table, stated: dict[int, Role]) -> None:
        self.table, self.stated = table, stated
        self.found = dict(stated)
        self.questions: list[Question] = []
        self.notes: list[Reason] = []

    def all_with(self, *roles: Role) -> list[int]:
        return sorted(index for index, role in self.found.items() if role in roles)

    def first_with(self, role: Role) -> int | None:
        return next(iter(self.all_with(role)), None)

    def has(self, *roles: Role) -> bool:
        return bool(self.all_with(*roles))

    def free(self, fits: Callable[[Content], object] = bool) -> list[int]:
        """The filled columns with no role yet whose cells fit."""
        contents = enumerate(self.table.contents)
        return [index for index, content in contents if index not in self.found and content.count and fits(content)]

    def named(self, role: Role, fits: Callable[[Content], object] = bool) -> list[int]:
        """The free columns whose header is a word for this role and whose cells fit, the most trusted word first."""
        words = {index: word for index in self.free() if (word := self.table.word(index)) and word[0] == role}
        return sorted((index for index in words if fits(self.table.contents[index])), key=lambda index: words[index][1])

    def hinted(self, name: str, fits: Callable[[Content], object] = bool) -> list[int]:
        return [index for index in self.free() if self.table.hints(name, index) and fits(self.table.contents[index])]

    def give_first(self, role: Role, *candidates: Sequence[int]) -> None:
        """Give the role to the first candidate, unless a column has it already."""
        chosen = [index for some in candidates for index in some]
        if chosen and not self.has(role):
            self.found[chosen[0]] = role

    def give_all(self, role: Role, candidates: Sequence[int]) -> None:
        self.found |= dict.fromkeys(candidates, role)

    @property
    def time_columns(self) -> list[int]:
        return self.all_with(*TIME_ROLES)

    @property
    def dates_across(self) -> bool:
        headers = [header for index, header in enumerate(self.table.headers) if index not in self.found]
        if any(header.day for header in headers):
            return True
        return not self.has(Role.DATE, Role.MONTH) and any(header.date for header in headers)
