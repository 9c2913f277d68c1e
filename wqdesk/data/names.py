"""Matching names that people spell in more than one way."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from wqdesk.errors import InputError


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


def find_name(name: str, names: Sequence[str], noun: str) -> int:
    keys = [name_key(known) for known in names]
    if name_key(name) not in keys:
        raise InputError(f"There is no {noun} named “{name}”. Choose from: {listed(names, 30)}.")
    return keys.index(name_key(name))


def listed(names: Sequence[str], most: int = 8) -> str:
    """“A, B and C”, cut short where there are many."""
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most} more"
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 or noun.endswith('series') else 's'}"
