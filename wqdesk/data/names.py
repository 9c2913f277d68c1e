"""Matching names that people spell in more than one way."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from wqdesk.errors import UnknownName
from wqdesk.language import listed, tr, tr_noop
from wqdesk.language.translation import STATION_NAMES

STATIONS_IN_ALL = tr_noop("{names} ({count:,} stations in all)")
_NOT_FOUND = {
    "station": tr_noop("There is no station named “{name}”. Choose from: {names}."),
    "parameter": tr_noop("There is no parameter named “{name}”. Choose from: {names}."),
    "model": tr_noop("There is no model named “{name}”. Choose from: {names}."),
    "classifier": tr_noop("There is no classifier named “{name}”. Choose from: {names}."),
    "grade": tr_noop("There is no grade named “{name}”. Choose from: {names}."),
    "item": tr_noop("There is no item named “{name}”. Choose from: {names}."),
    "river": tr_noop("There is no river named “{name}”. Choose from: {names}."),
    "label": tr_noop("There is no label named “{name}”. Choose from: {names}."),
    "sheet": tr_noop("There is no sheet named “{name}”. Choose from: {names}."),
}


def show_station_names(names: Mapping[str, str]) -> None:
    """Use these names in this context. Results and JSON hold codes, so that a name can change later."""
    STATION_NAMES.set(dict(names))


def station_name(code: str) -> str:
    """What the analyst reads for a station."""
    return STATION_NAMES.get().get(code, code)


def station_in_words(code: str) -> str:
    """A station in a sentence, where a name of digits alone would read as a value."""
    name = station_name(code)
    return tr("No. {number}", number=name) if name.isdigit() else name


def listed_stations(codes: Iterable[str], most: int = 8) -> str:
    """The stations' names as a list, each once."""
    return listed(map(station_in_words, dict.fromkeys(codes)), most, STATIONS_IN_ALL)


def name_key(name: str) -> str:
    """Equal for names that differ only in case or spaces."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


@lru_cache(maxsize=50_000)
def word_key(text: str) -> str:
    """Equal for header words that differ only in case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text).casefold())


def natural_key(name: str) -> list[str]:
    """Sorts S2 before S10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.casefold())]


def find_name(name: str, names: Sequence[str], kind: str) -> int:
    keys = [name_key(known) for known in names]
    if kind == "station" and name_key(name) not in keys:
        keys = [name_key(station_name(code)) for code in names]
    if name_key(name) not in keys:
        raise UnknownName(tr(_NOT_FOUND[kind], name=name, names=listed(names, 30)), name, names)
    return keys.index(name_key(name))


def as_spelt(name: str, names: Iterable[str], kind: str) -> str:
    """The name as `names` spells it."""
    known = list(names)
    return known[find_name(name, known, kind)]
