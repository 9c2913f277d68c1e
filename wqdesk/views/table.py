"""Builds columns and views whose key is their title, for the views that have no keys of their own yet."""

from collections.abc import Sequence
from typing import Any

from wqdesk.presentation import columns, views


def column(title: str, *values: Any, **more: Any) -> columns.Column:
    return columns.column(title, title, *values, **more)


def View(title: str, *parts: Any, **more: Any) -> Any:
    return views.View(title, title, *parts, **more)


def square(title: str, corner: str, names: Sequence[str], *parts: Any) -> views.View:
    return views.square(title, title, column(corner, names), *parts)


def stacked(parts: Sequence[tuple[dict[str, str], views.View]]) -> views.View:
    names = [column(title, [names[title] for names, _ in parts]) for title in parts[0][0]]
    return views.stacked([view for _, view in parts], names)
