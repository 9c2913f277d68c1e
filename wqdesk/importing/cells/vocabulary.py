"""Look-ups in resources/vocabulary.toml."""

import re
import unicodedata
from functools import cache

from wqdesk.data.names import word_key
from wqdesk.runtime.bundled import word_lists


@cache
def pattern(section: str, name: str) -> re.Pattern[str]:
    return re.compile(word_lists("vocabulary")[section][name], re.IGNORECASE | re.DOTALL)


def cell_says(name: str, text: str) -> bool:
    return bool(pattern("cells", name).fullmatch(unicodedata.normalize("NFKC", text).strip()))


def qualifier_says(name: str, header: str, text: str) -> bool:
    """As `cell_says`, or by the codes that belong to this column's header."""
    codes = word_lists("vocabulary")["codes"].get(word_key(header), {})
    return cell_says(name, text) or bool(name in codes and re.fullmatch(codes[name], text, re.IGNORECASE))


def header_is(name: str, text: str) -> bool:
    return bool(pattern("headers", name).fullmatch(text))


@cache
def _words(section: str) -> dict[str, tuple[str, int]]:
    lists = word_lists("vocabulary")[section]
    return {word_key(word): (role, rank) for role, words in lists.items() for rank, word in enumerate(words)}


def header_word(text: str, section: str = "roles") -> tuple[str, int] | None:
    """The role that a header names, and how far down that role's list the word stands."""
    words = _words(section)
    return words.get(word_key(text)) or words.get(word_key(re.sub(r"[(（\[].*[)）\]]\s*$", "", text)))
