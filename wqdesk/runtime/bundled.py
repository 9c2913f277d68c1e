"""The data files that ship with wqdesk."""

from functools import cache
from pathlib import Path
from typing import Any

import wqdesk.resources


def resource(name: str) -> Path:
    return Path(wqdesk.resources.__file__).parent / name


@cache
def word_lists(name: str) -> dict[str, Any]:
    import tomllib  # the Start page does without it

    return tomllib.loads(resource(f"{name}.toml").read_text(encoding="utf-8"))
