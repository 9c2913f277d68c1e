"""Sentences that results and project files hold: a code and plain values, put into words only when shown."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from wqdesk.language.translation import tr

_WORDS: dict[str, Callable[..., str]] = {}


@dataclass(frozen=True)
class Reason:
    code: str
    """Saved in projects, so it never changes once released. Nor do the names of its values."""
    values: dict[str, Any] = field(default_factory=dict)
    """Texts, finite numbers and lists of them."""

    def __hash__(self) -> int:
        return hash((self.code, repr(self.values)))

    def __str__(self) -> str:
        if self.code in _WORDS:
            return _WORDS[self.code](**self.values)
        return " ".join([self.code, *map(str, self.values.values())])  # from a newer wqdesk


def reason(code: str) -> Callable[[Callable[..., str]], Callable[..., Reason]]:
    """Declare a reason by the function that puts it into words. Calling it with named values then gives a Reason."""

    def declare(words: Callable[..., str]) -> Callable[..., Reason]:
        if _WORDS.setdefault(code, words) is not words:
            raise ValueError(f"the reason code {code} is declared twice")
        return lambda **values: Reason(code, {name: _plain(value) for name, value in values.items()})

    return declare


def fixed_reason(code: str, template: str) -> Reason:
    """Declare a reason that has no values. Mark its template with tr_noop."""
    return reason(code)(lambda: tr(template))()


def _plain(value: Any) -> Any:
    """As it will be after saving and opening, so that the two are equal."""
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


@reason("verbatim")
def verbatim(text: str) -> str:
    """Text that has no translation: the analyst's own, a formula, or a sentence from a version 1 project."""
    return text
