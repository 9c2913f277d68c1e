"""How alike two names are spelt, telling a slip from a neighbour's numbering: TR12C and TR12E are two stations."""

import re
import unicodedata
from difflib import SequenceMatcher
from enum import IntEnum
from functools import lru_cache

from wqdesk.language import text_width

_LOOKALIKES = str.maketrans("oil", "011")
_SHORT, _LONG = 4, 8
"""In letters, of which a Chinese character counts as two. Short names differ by one letter as a matter of course."""
_WORD = re.compile(r"\d+|[㐀-鿿]|[^\W\d_㐀-鿿]+")
_NUMBERING = re.compile(
    r"\d+|[a-z]|[ivx]{2,4}|[一二三四五六七八九十上中下东東西南北左右内內外新旧舊]|[ud]s|[ns][ew]|[nsmew]f"
    r"|(north|south|east|west)(ern)?|upper|lower|inner|outer|(up|down)(stream)?|above|below|(in|out)(let|flow)"
    r"|left|right|nord|sud|ost|est|ouest|norte|sur|este|oeste|amont|aval|arriba|abajo|alto|bajo|antes|despues"
)
"""The words by which neighbours are told apart."""


class Likeness(IntEnum):
    NONE = 0
    WEAK = 1
    """As alike as real neighbours are."""
    CLOSE = 2
    STRONG = 3


@lru_cache(maxsize=20_000)
def _words(name: str) -> tuple[str, ...]:
    """The name's words and numbers, without case, accents, punctuation or leading zeros."""
    letters = "".join(one for one in unicodedata.normalize("NFKD", name) if not unicodedata.combining(one))
    return tuple(word.lstrip("0") or "0" for word in _WORD.findall(letters.casefold()))


def likeness(first: str, second: str) -> Likeness:
    own, its = _words(first), _words(second)
    one, other = "".join(own), "".join(its)
    if not (one and other):
        return Likeness.NONE
    if own == its:
        return Likeness.STRONG
    differing = set(own) ^ set(its)
    is_numbering = all(_NUMBERING.fullmatch(word) for word in differing)
    if _as_seen(first) == _as_seen(second) or (sorted(own) == sorted(its) and not any(map(str.isdigit, own))):
        return Likeness.WEAK if differing and all(map(str.isdigit, differing)) else Likeness.STRONG
    size = min(text_width(one), text_width(other))
    # Two slips turn almost any numbered code of a network into another.
    most_slips = 2 if size >= _LONG and not _are_numbered_apart(own, its) else 1
    if len(set(one) ^ set(other)) <= 4 and _slips_between(one, other) <= most_slips:
        if is_numbering or (size <= _SHORT and not _is_swapped_or_doubled(one, other)):
            return Likeness.WEAK
        return Likeness.STRONG if size >= _LONG else Likeness.CLOSE
    # “Runnymede” and “Thames at Runnymede”
    is_part = (set(own) < set(its) or set(its) < set(own)) and size > _SHORT
    return Likeness.WEAK if is_part else Likeness.NONE


def _are_numbered_apart(own: tuple[str, ...], its: tuple[str, ...]) -> bool:
    first, second = (list(filter(str.isdigit, words)) for words in (own, its))
    return bool(first and second) and first != second


def _as_seen(name: str) -> str:
    """The name without punctuation, and with the letters that look like digits as those digits."""
    return re.sub(r"[\W_]", "", name.casefold()).translate(_LOOKALIKES)


def _slips_between(one: str, other: str) -> int:
    """How many letters were added, dropped or changed. Two that changed places count as one."""
    if abs(len(one) - len(other)) > 2:
        return max(len(one), len(other))
    if _is_swapped_or_doubled(one, other):
        return 1
    blocks = SequenceMatcher(None, one, other, autojunk=False).get_opcodes()
    changed = sum(max(end - start, stop - begin) for kind, start, end, begin, stop in blocks if kind != "equal")
    return min(changed, sum(map(str.__ne__, one, other))) if len(one) == len(other) else changed


def _is_swapped_or_doubled(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if len(short) == len(long):
        return any(short[:at] + short[at + 1] + short[at] + short[at + 2 :] == long for at in range(len(short) - 1))
    return any(short[: at + 1] + short[at:] == long for at in range(len(short)))
