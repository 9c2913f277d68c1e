"""What each row of a table says of its sample: station, time, depth, kind, and any reason to leave it out."""

import math
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wqdesk.data.names import name_key
from wqdesk.data.units import converter
from wqdesk.errors import InputError
from wqdesk.importing.cells.dates import (
    NO_TIME,
    NO_YEAR,
    Day,
    in_taiwans_calendar,
    parse_date,
    parse_month,
    parse_time,
    parse_year,
)
from wqdesk.importing.cells.parsed import dates_in, distinct, each_text
from wqdesk.importing.cells.values import Form, parse_value
from wqdesk.importing.cells.vocabulary import cell_says, header_is, header_word
from wqdesk.importing.files.grid import EMPTY, Grid
from wqdesk.importing.layout.headers import split_unit
from wqdesk.importing.layout.model import RESULT_ROLES, Layout, Role
from wqdesk.language import listed

_NO_DAY = Day(NO_YEAR, 0, 0)


class Rows:
    """The filled rows below the header."""

    def __init__(self, grid: Grid, layout: Layout, where: str) -> None:
        self.grid, self.layout = grid, layout
        start = layout.header[1] + 1
        body = self._with_merges_filled()[start:]
        filled = body.any(axis=1)
        self.numbers = (np.flatnonzero(filled) + start).astype(np.int32)
        self.codes = body if filled.all() else body[filled]
        self.header_again = self._repeated_headers(where)

    def __len__(self) -> int:
        return len(self.codes)

    def of(self, role: Role) -> np.ndarray:
        column = self.layout.first_with(role)
        return np.zeros(len(self), np.int32) if column is None else self.codes[:, column]

    def say(self, word: str, *columns: int) -> np.ndarray:
        """The rows in which any of these columns holds a word from the vocabulary's list."""
        return np.any(each_text(self.grid, self.codes[:, columns], lambda text: cell_says(word, text), bool), axis=1)

    def days(self, codes: np.ndarray) -> np.ndarray:
        """The year, month, day and seconds of each date cell."""
        found = dates_in(self.grid, codes)
        table = np.zeros((len(self.grid.cells), 4), np.int32)
        order = self.layout.date_order
        table[list(found)] = [readings.get(None) or readings.get(order, _NO_DAY) for readings in found.values()]
        return table[codes]

    def own_days(self) -> np.ndarray:
        if self.layout.first_with(Role.DATE) is not None:
            return self.days(self.of(Role.DATE))
        days = np.tile(np.array(Day(NO_YEAR, 1, 1), np.int32), (len(self), 1))
        if self.layout.first_with(Role.MONTH) is not None:
            days[:, 1] = each_text(self.grid, self.of(Role.MONTH), parse_month, int)
        if self.layout.first_with(Role.DAY) is not None:
            days[:, 2] = each_text(self.grid, self.of(Role.DAY), _parse_day, int)
        return days

    @cached_property
    def clocks(self) -> np.ndarray:
        """The time column's seconds, or NO_TIME."""
        seconds, used = np.zeros(len(self.grid.cells), np.int32), distinct(self.grid, self.of(Role.TIME))
        seconds[used] = [parse_time(self.grid.cells[code]) for code in used.tolist()]
        return seconds[self.of(Role.TIME)]

    def stations(self) -> tuple[np.ndarray, list[str]]:
        """Each row's name, and notes. A name that is on two rivers on one date is two stations."""
        names = each_text(self.grid, self.of(Role.STATION), str)
        rivers = [i for i in self.layout.all_with(Role.LABEL) if header_is("river", self.layout.columns[i].header)]
        if not rivers:
            return names, []
        station, river = self.of(Role.STATION), self.codes[:, rivers[0]]
        on = each_text(self.grid, river, name_key)
        visits = pd.DataFrame({"station": station, "date": self.of(Role.DATE), "river": on})[river != EMPTY]
        visits = visits.drop_duplicates()
        shared = np.isin(station, visits["station"][visits.duplicated(["station", "date"])]) & (river != EMPTY)
        found = listed([name for name in pd.unique(names[shared]) if name])
        names[shared] = names[shared] + ", " + each_text(self.grid, river[shared], str)
        return names, [f"Stations on different rivers share a name, so the river is added to it: {found}."] * bool(
            found
        )

    def times(self, days: np.ndarray, rows: Any) -> tuple[np.ndarray, np.ndarray]:
        """Complete these days from their rows' year and time: the moments (NaT if none), and which have a time."""
        year, month, day, seconds = days.T.astype(np.int64)
        padded = in_taiwans_calendar(list(each_text(self.grid, distinct(self.grid, self.of(Role.YEAR)), str)))
        stated = each_text(self.grid, self.of(Role.YEAR), lambda text: parse_year(padded.get(text, text)), int)[rows]
        year = np.where(year != NO_YEAR, year, np.where(stated != NO_YEAR, stated, self.layout.year or NO_YEAR))
        clock = self.clocks[rows]
        seconds = np.where((seconds <= 0) & (clock != NO_TIME), clock, seconds)
        months = ((year - 1970) * 12 + month - 1).astype("M8[M]")
        dates = months.astype("M8[D]") + (day - 1)
        real = (year != NO_YEAR) & (month > 0) & (dates.astype("M8[M]") == months)
        moments = np.where(real, dates.astype("M8[s]") + np.maximum(seconds, 0), np.datetime64("NaT", "s"))
        # Midnight throughout is how many programs write a date alone.
        return moments, (seconds != NO_TIME) & bool((seconds > 0).any())

    def depths(self) -> np.ndarray:
        column = self.layout.first_with(Role.DEPTH)
        if column is None:
            return np.full(len(self), np.nan)
        pairs, found = pd.factorize(self.of(Role.DEPTH).astype(np.int64) << 32 | self.of(Role.DEPTH_UNIT))
        texts = [each_text(self.grid, part, str) for part in (found >> 32, found & 0xFFFFFFFF)]
        unit = self.layout.columns[column].unit
        return np.array([self._metres(text, own or unit) for text, own in zip(*texts, strict=True)])[pairs]

    def _metres(self, text: str, unit: str) -> float:
        number, own_unit = split_unit(text if " " in text or text[-1:].isdigit() else text.replace("m", " m"))
        value = parse_value(number)
        readings = (value.with_point, value.with_comma)[:: 1 if self.layout.decimal == "." else -1]
        depth = next((reading for reading in readings if not math.isnan(reading)), math.nan)
        convert = converter(own_unit or unit or "m", "m")
        return abs(float(convert(depth))) if convert else math.nan  # some agencies count depths as negative heights

    def reasons(self) -> list[tuple[np.ndarray, str]]:
        """Rows that hold no result of the water, each with the reason. The first reason that applies is given."""
        kinds, station = self.layout.all_with(Role.KIND), self.layout.all_with(Role.STATION)
        names = [i for i, c in enumerate(self.layout.columns) if (header_word(c.header) or [""])[0] == Role.STATION]
        blank = self.say("blank", *kinds) | self.say("blank-station", *station, *names)
        control = self.say("quality-control", *kinds) & ~self.replicates()
        nameless = (self.of(Role.STATION) == EMPTY) & bool(station)
        return [
            (self.header_again, "the header again"),
            (self._overlong(), "the line has more cells than the header; is a decimal comma unquoted?"),
            (nameless & (blank | control | self.replicates()), "quality control, with no station"),
            (blank, "a blank, not a sample of the water"),
            (control, "quality control"),
            (self.say("not-water", *kinds), "not a water sample"),
            (nameless, "no station"),
        ]

    def replicates(self) -> np.ndarray:
        return self.say("replicate", *self.layout.all_with(Role.KIND))

    def repeats(self) -> np.ndarray:
        """Rows that are an earlier row again, cell for cell."""
        return pd.DataFrame(self.codes, copy=False).duplicated().to_numpy()

    def _overlong(self) -> np.ndarray:
        if self.grid.widths is None:
            return np.zeros(len(self), bool)
        first, last = self.layout.header
        return np.any(self.codes[:, self.grid.widths[first : last + 1].max() :], axis=1)

    def _with_merges_filled(self) -> np.ndarray:
        """A station or date merged down several rows belongs to each of them. A merged result counts once."""
        spans = [
            (start, end)
            for start, end in self.grid.merged
            if self.layout.header[1] < start[0] < min(end[0], len(self.grid.codes))
            and start[1] < len(self.layout.columns)
            and self.layout.columns[start[1]].role not in RESULT_ROLES
        ]
        codes = self.grid.codes.copy() if spans else self.grid.codes
        for (top, column), (bottom, _) in spans:
            codes[top : bottom + 1, column] = codes[top, column]
        return codes

    def _repeated_headers(self, where: str) -> np.ndarray:
        first, last = self.layout.header
        again = np.zeros(len(self), bool)
        keys = self.layout.all_with(Role.STATION, Role.DATE, Role.PARAMETER)
        for header in self.grid.codes[first : last + 1]:
            words = [
                code for code in header[keys] if code and parse_value(self.grid.cells[code]).form == Form.UNREADABLE
            ]
            for word in words:
                for row in np.flatnonzero((self.codes == word).any(axis=1)):
                    again[row] |= (self.codes[row] == header).all()
                    cells = [self.grid.cells[code] for code in self.codes[row] if code]
                    wordy = sum(parse_value(cell).form == Form.UNREADABLE for cell in cells)
                    has_keys = np.isin(words, self.codes[row]).all() and wordy > max(2, 0.8 * len(cells))
                    if has_keys and not again[row] and len(cells) >= len(words) + 1:
                        raise InputError(
                            f"{where}, row {self.numbers[row] + 1}: a second table with another header begins here. "
                            "Put each table on a sheet or in a file of its own."
                        )
        if self.layout.station:  # “Station: Upper” above one block, and “Station: Lower” above the next
            titles = self.grid.codes[:first]
            for row in np.flatnonzero(again[1:] & ~again[:-1]):
                above, day = self.codes[row], self.grid.cells[self.of(Role.DATE)[row]]
                if titles.any() and not parse_date(day) and not (titles == above).all(axis=1).any():
                    raise InputError(
                        f"{where}, row {self.numbers[row] + 1}: a second table with another title begins here. "
                        "Put each station on a sheet of its own, or add a station column."
                    )
        dates = [
            column.header for column in self.layout.columns if (header_word(column.header) or [""])[0] == Role.DATE
        ]
        if len(set(dates)) < len(dates):
            raise InputError(
                f"{where}: there are tables side by side, each with its own “{dates[0]}” column. "
                "Put each table on a sheet of its own."
            )
        return again


def _parse_day(text: str) -> int:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 3 else 0
