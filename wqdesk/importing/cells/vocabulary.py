"""Look-ups in resources/vocabulary.toml, and in the lists of units and parameters."""

import re
import unicodedata
from functools import cache, lru_cache

from wqdesk.data.names import word_key
from wqdesk.data.parameters import Parameter
from wqdesk.data.units import parse_unit
from wqdesk.runtime.bundled import word_lists

_WORD_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[a-zA-Z])(?=\d)|[\W_]+")


@cache
def pattern(section: str, name: str) -> re.Pattern[str]:
    return re.compile(word_lists("vocabulary")[section][name], re.IGNORECASE | re.DOTALL)


@lru_cache(maxsize=20_000)
def cell_says(name: str, text: str) -> bool:
    return bool(pattern("cells", name).fullmatch(unicodedata.normalize("NFKC", text).strip()))


def header_is(name: str, text: str) -> bool:
    return bool(pattern("headers", name).fullmatch(text))


def header_hints(name: str, text: str) -> bool:
    """Whether some word of a header suggests `name`, and none speaks against it."""
    words = plain_words(text)
    against = f"not-{name}"
    if not pattern("hints", name).search(words):
        return False
    return against not in word_lists("vocabulary")["hints"] or not pattern("hints", against).search(words)


@lru_cache(maxsize=10_000)
def plain_words(text: str) -> str:
    """“Estación_ID” and “estacionId” both give “estacion id”."""
    letters = "".join(one for one in unicodedata.normalize("NFKD", text) if not unicodedata.combining(one))
    return " ".join(_WORD_BREAK.sub(" ", unicodedata.normalize("NFC", letters)).casefold().split())


@cache
def _words(section: str) -> dict[str, tuple[str, int]]:
    lists = word_lists("vocabulary")[section]
    return {word_key(word): (role, rank) for role, words in lists.items() for rank, word in enumerate(words)}


@lru_cache(maxsize=10_000)
def header_word(text: str, section: str = "roles") -> tuple[str, int] | None:
    """The role that a header names, and how far down that role's list the word stands."""
    words = _words(section)
    return words.get(word_key(text)) or words.get(word_key(re.sub(r"[(（\[].*[)）\]]\s*$", "", text)))


def header_role(text: str, section: str = "roles") -> str:
    """The role that a header names, or nothing."""
    word = header_word(text, section)
    return word[0] if word else ""


def is_unit(text: str) -> bool:
    return bool(text) and parse_unit(text).known


@lru_cache(maxsize=10_000)
def parameter_kind(name: str) -> str:
    """The key of the known parameter with this name, or nothing."""
    return Parameter(name).kind or ""
