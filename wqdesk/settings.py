"""A setting is declared once, as a field of a dataclass. The command line, the window and the report all read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from wqdesk.language import tr


@dataclass(frozen=True)
class Setting:
    default: Any
    title: str
    tip: str
    between: tuple[float, float] | None = None
    """The range of a number. It is a whole number if its default is."""
    choices: Mapping[Any, str] | None = None
    """Each value with its title."""

    def text(self, value: Any) -> str:
        return tr(self.choices[value]) if self.choices else f"{value:.12g}"


def setting(
    default: Any,
    title: str,
    tip: str,
    between: tuple[float, float] | None = None,
    choices: Mapping[Any, str] | None = None,
) -> Any:
    """A dataclass field that the analyst can set. Mark its texts with tr_noop."""
    return field(default=default, metadata={"setting": Setting(default, title, tip, between, choices)})


def declared_settings(owner: Any, only: tuple[str, ...] = ()) -> dict[str, Setting]:
    """The settings of a dataclass, by field name."""
    found = {one.name: one.metadata["setting"] for one in fields(owner) if "setting" in one.metadata}
    return {name: found[name] for name in only or found}


def setting_lines(settings: Any, only: tuple[str, ...] = ()) -> list[tuple[str, str]]:
    """Each setting's title and value, for a report."""
    return [
        (tr(one.title), one.text(getattr(settings, name))) for name, one in declared_settings(settings, only).items()
    ]
