"""The data files that ship with wqdesk."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any


def resource(name: str) -> Path:
    return Path(str(files("wqdesk.resources") / name))


@cache
def word_lists(name: str) -> dict[str, Any]:
    return tomllib.loads(resource(f"{name}.toml").read_text(encoding="utf-8"))
