"""A standard: classes from best to worst, and its items. The built-in ones are limits files in resources/standards."""

import csv
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from wqdesk.data.items import UNNAMED, Item, Terms
from wqdesk.data.limit_rows import Row, items_of
from wqdesk.language import tr, tr_noop
from wqdesk.language.translation import is_chinese
from wqdesk.runtime.bundled import resource

BUILT_IN = {
    "gb3838": tr_noop("GB 3838-2002, rivers"),
    "gb3838-lake": tr_noop("GB 3838-2002, lakes"),
    "rpi": tr_noop("Taiwan's River Pollution Index"),
    "us-epa": tr_noop("US national criteria, fresh water"),
    "uk-rivers": tr_noop("UK river classes (Northern Ireland)"),
    "nz-npsfm": tr_noop("New Zealand's river bands"),
    "eu-bathing-inland": tr_noop("EU bathing waters, inland"),
    "eu-bathing-coastal": tr_noop("EU bathing waters, coastal"),
    "eu-metals": tr_noop("EU metals, inland waters"),
    "japan-rivers": tr_noop("Japan's river classes"),
    "korea-rivers": tr_noop("Korea's river classes"),
}
ABOUT = {"source": tr_noop("Source"), "date": tr_noop("Date"), "checked": tr_noop("What was checked")}
"""What a limits file can say of itself, in rows such as “# source” above its header."""
RPI_POINTS = np.array([1, 3, 6, 10])
RPI_BANDS = {"unpolluted": 2.0, "light": 3.0, "moderate": 6.0, "severe": np.inf}
_NUMERALS = {"I": "Ⅰ", "II": "Ⅱ", "III": "Ⅲ", "IV": "Ⅳ", "V": "Ⅴ"}
"""As Chinese reports write the classes."""
_GRADE_TITLES = {
    tr_noop("unpolluted"),
    tr_noop("light"),
    tr_noop("moderate"),
    tr_noop("severe"),
    tr_noop("pass"),
    tr_noop("fail"),
}


@dataclass(frozen=True)
class Standard:
    key: str
    title: str
    classes: tuple[str, ...]
    items: tuple[Item, ...]
    beyond: str = ""
    """The name of the grade that meets no class, where the standard has one."""
    colours: tuple[str, ...] = ()
    """One for each grade, where the standard has a convention."""
    about: tuple[tuple[str, str], ...] = ()
    """Keys of ABOUT, with their texts."""

    def __repr__(self) -> str:
        """The text that the set-up's digest is made from. It stays the same for a standard that has no rules."""
        rules = [(item.statistic, item.terms, item.formulas, item.allowed) for item in self.items]
        named = "".join(repr(rule) for rule in rules if rule != (UNNAMED, Terms(), (), ()))
        fields = f"key={self.key!r}, title={self.title!r}, classes={self.classes!r}, items={self.items!r}"
        return f"Standard({fields}){named}{self.beyond}"

    @property
    def is_gb_3838(self) -> bool:
        return self.key in ("gb3838", "gb3838-lake")

    @property
    def has_classes(self) -> bool:
        """If not, water passes or fails."""
        return self.classes != ("",)

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names in its formulas."""
        return tuple(dict.fromkeys(name for item in self.items for name in item.inputs))

    def takes_saturation(self, item: Item) -> bool:
        """Whether the item is in class I at 90% saturation, whatever its concentration."""
        return self.is_gb_3838 and item.name == "Dissolved oxygen"

    @property
    def shown_title(self) -> str:
        return tr(BUILT_IN[self.key]) if self.key else self.title

    @property
    def grade_titles(self) -> tuple[str, ...]:
        if self.key == "rpi" or not self.has_classes:
            return tuple(tr(grade) if grade in _GRADE_TITLES else grade for grade in self.grades)
        if is_chinese() and set(self.classes) <= _NUMERALS.keys() and not self.beyond:
            *others, last = (_NUMERALS[grade] for grade in self.classes)
            titles = (tr("class {grade}", grade=numeral) for numeral in (*others, last))
            return (*titles, tr("worse than {grade}", grade=last))
        return (*self.classes, self.beyond or tr("worse than {grade}", grade=self.classes[-1]))

    @property
    def grades(self) -> tuple[str, ...]:
        """The grades' codes, as the command line takes and prints them."""
        if self.key == "rpi":
            return tuple(RPI_BANDS)
        return (
            (*self.classes, self.beyond or f"worse than {self.classes[-1]}") if self.has_classes else ("pass", "fail")
        )

    @property
    def about_sentences(self) -> list[str]:
        """Its source, its date and what was checked. Only a built-in standard's texts have translations."""
        texts = [(tr(ABOUT[key]), tr(text) if self.key else text) for key, text in self.about]
        pairs = [tr("{name}: {value}", name=name, value=text.rstrip(".。")) for name, text in texts]
        return [tr("{sentence}.", sentence=pair) for pair in pairs]

    @property
    def targets(self) -> dict[str, str]:
        """The grades that can be a target, which is all but the worst, with their titles."""
        return dict(zip(self.grades[:-1], self.grade_titles, strict=False))

    @property
    def usual_target(self) -> int:
        """The worst grade that is not polluted, where no target is chosen. In most standards only the last grade is."""
        if self.key == "rpi":
            return 0
        is_like_gb_3838 = "III" in self.classes and not self.beyond
        return self.classes.index("III") if is_like_gb_3838 else len(self.classes) - 1


def standard_of(
    rows: Mapping[int, Row], above: Sequence[Sequence[str]], file: str, number: Callable[[str, float, str], float]
) -> Standard:
    """The standard in a limits file's rows, which are by their numbers. `above` are the rows above its header.

    `number` reads a limit's cell, given what an empty one means and the cell's place.
    """
    said = {row[0][1:].strip().casefold(): list(filter(None, row[1:])) for row in above if row and row[0][:1] == "#"}
    about = tuple((key, ", ".join(said[key])) for key in ABOUT if said.get(key))
    classes, beyond, items = items_of(rows, file, number)
    colours = tuple(text.upper() for text in said.get("colours", ()) if _is_colour(text))
    return Standard("", file, classes, items, beyond, colours if len(colours) == len(classes) + 1 else (), about)


def _is_colour(text: str) -> bool:
    return len(text) == 7 and text[0] == "#" and set(text[1:].upper()) <= set("0123456789ABCDEF")


@cache
def built_in_standard(key: str) -> Standard:
    lines = list(csv.reader(resource(f"standards/{key}.csv").read_text(encoding="utf-8").splitlines()))
    above = [line for line in lines if line[0].startswith("#")]
    header, *cells = lines[len(above) :]
    rows = {at: dict.fromkeys(header, "") | dict(zip(header, row, strict=False)) for at, row in enumerate(cells)}
    found = standard_of(rows, above, key, lambda text, otherwise, place: float(text or otherwise))
    return replace(found, key=key, title=BUILT_IN[key])
