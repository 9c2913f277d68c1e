"""Layouts as files: those that the analyst saves or a project remembers, and the well-known formats that ship."""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import msgspec

from wqdesk.data.dataset import ImportedFile
from wqdesk.data.names import name_key, word_key
from wqdesk.data.receipt import column_letters
from wqdesk.errors import InputError
from wqdesk.importing.cells.codes import ANSWERS
from wqdesk.importing.layout.model import SINGLE_ROLES, UNUSED_ROLES, Answers, Layout, Role, SavedAnswers, SavedLayout
from wqdesk.importing.layout.table import Table
from wqdesk.language import tr
from wqdesk.runtime.bundled import resource
from wqdesk.runtime.files import replacing

_MOST_BYTES = 2**20
_ENOUGH_HEADERS = 3
"""Fewer do not tell one source from another."""
_OF_ONE_FILE = ("year", "as_date")
_CHECKED_FIRST = ("date_order", "decimal")
"""In another file, these settle only what its own cells leave open."""


class _LayoutFile(msgspec.Struct, forbid_unknown_fields=True):
    layout: tuple[SavedLayout, ...]


def layouts_in(text: str) -> tuple[SavedLayout, ...]:
    layouts = msgspec.convert(tomllib.loads(text), _LayoutFile).layout
    for layout in layouts:
        for name in filter(_is_pattern, [*layout.columns, *layout.codes, *sum(layout.recognised_by, ())]):
            re.compile(name[1:-1])
        flags = [words for name, words in layout.codes.items() if layout.columns.get(name) == Role.QUALIFIER]
        if unknown := {word for words in flags for word in words} - set(ANSWERS):
            raise ValueError(f"`{min(unknown)}` - `codes`")
    return layouts


def read_layouts(path: Path) -> tuple[SavedLayout, ...]:
    """The layouts of a file that the analyst chose. They apply wherever their columns are."""
    try:
        with path.open("rb") as stream:
            layouts = layouts_in(stream.read(_MOST_BYTES).decode("utf-8-sig"))
    except (OSError, ValueError, re.error) as error:
        message = tr("{file} is not a layout that can be read: {cause}. Save it again.", file=path.name, cause=error)
        raise InputError(message) from None
    return tuple(msgspec.structs.replace(layout, name=path.name, chosen=True) for layout in layouts)


def write_layouts(text: str, path: Path) -> None:
    with replacing(path) as stream:
        stream.write(text.encode())


def to_remember(layouts: Sequence[Layout], file: str) -> str:
    """What a project keeps of a file's layouts: the answers about its columns. Names and dates are asked afresh."""
    kept = []
    for layout in layouts:
        whole, own = as_saved(layout, file, ""), layout.answers
        stated = {_name(layout, index) for index, column in enumerate(layout.columns) if column.stated}
        columns = {name: role for name, role in whole.columns.items() if name in stated}
        answers = SavedAnswers(decimal=own.decimal, layer=own.layer, average_repeats=own.average_repeats)
        was_answered = columns or whole.codes or whole.header_rows or answers != SavedAnswers()
        if was_answered and len(whole.recognised_by[0]) >= _ENOUGH_HEADERS:
            kept.append(msgspec.structs.replace(whole, columns=_numeric_labels(layout) | columns, answers=answers))
    return as_text(kept)


def _numeric_labels(layout: Layout) -> dict[str, Role]:
    """The labels that hold numbers, such as a campaign's. One month's rows may be too few to tell them from results."""
    own = enumerate(layout.columns[: layout.own_width])
    return {_name(layout, index): Role.LABEL for index, column in own if column.numeric and column.role == Role.LABEL}


def remembering(answers: Answers, files: Sequence[ImportedFile]) -> Answers:
    """The answers, followed by the layouts of a project's files, the latest first."""
    found = list(answers.layouts)
    for text in dict.fromkeys(file.layout for file in reversed(files) if file.layout):
        with suppress(ValueError, re.error):  # one from a newer wqdesk must not stop an import
            found += layouts_in(text)
    return replace(answers, layouts=tuple(found))


@cache
def _formats() -> list[SavedLayout]:
    paths = sorted(resource("layouts").glob("*.toml"))
    return [layout for path in paths for layout in layouts_in(path.read_text(encoding="utf-8"))]


def format_of(table: Table) -> SavedLayout | None:
    """The one well-known format that a table is in. Only its codes apply."""
    return next((layout for layout in _formats() if fits(layout, table)), None)


def fits(layout: SavedLayout, table: Table) -> bool:
    wanted = [layout.columns] if layout.chosen and not layout.checked else layout.recognised_by
    return any(all(columns_named(name, table) for name in names) for names in wanted)


def _is_pattern(name: str) -> bool:
    return len(name) > 2 and name[0] == name[-1] == "/"


def columns_named(name: str, table: Table) -> list[int]:
    """The columns with this header, with this letter after a $, or that match this regular expression in slashes."""
    texts = [header.text for header in table.headers]
    if _is_pattern(name):
        return [index for index, text in enumerate(texts) if re.fullmatch(name[1:-1], text, re.IGNORECASE)]
    if re.fullmatch(r"\$[A-Z]+", name):
        return [index for index in range(len(texts)) if column_letters(index) == name[1:]]
    alike = [index for index, text in enumerate(texts) if word_key(text) == word_key(name)]
    return [index for index in alike if name_key(texts[index]) == name_key(name)] or alike[:1]


def with_roles(stated: dict[int, Role], layout: SavedLayout | None, table: Table) -> dict[int, Role]:
    """The stated roles, and the layout's where they do not clash."""
    roles = dict(stated)
    for name, role in layout.columns.items() if layout else ():
        for index in columns_named(name, table):
            is_free = role not in SINGLE_ROLES or role not in roles.values()
            if is_free and (table.columns[index].count or role == Role.VALUE):
                roles.setdefault(index, role)
    return roles


def codes_in(layout: SavedLayout | None, table: Table) -> dict[int, dict[str, str]]:
    """What each code stands for, by its column."""
    return {
        index: {code: word for word, codes in words.items() for code in codes}
        for name, words in (layout.codes if layout else {}).items()
        for index in columns_named(name, table)
    }


def with_saved(answers: Answers, layout: SavedLayout, sha256: str) -> Answers:
    """The answers, with the layout's where they give none."""
    skipped = () if layout.file == sha256 else (*_OF_ONE_FILE, *_CHECKED_FIRST)
    usual, saved = Answers(), msgspec.structs.asdict(layout.answers)
    unanswered = [name for name in saved if name not in skipped and getattr(answers, name) == getattr(usual, name)]
    return replace(answers, **{name: saved[name] for name in unanswered if saved[name]})


def as_saved(layout: Layout, file: str, sha256: str) -> SavedLayout:
    """What is needed to read another sheet like this one. What its cells show anyway is left to them."""
    own = layout.columns[: layout.own_width]
    roles, codes = {}, {}
    for index, column in enumerate(own):
        name = _name(layout, index)
        if column.stated or (column.role not in (*UNUSED_ROLES, Role.MEASURED) and not column.owners):
            roles[name] = column.role
        if column.codes:
            words = dict.fromkeys(column.codes.values())
            codes[name] = {word: [code for code in column.codes if column.codes[code] == word] for word in words}
    given = {name: getattr(layout.answers, name) for name in SavedAnswers.__struct_fields__}
    given["date_order"] = given["date_order"] or (layout.date_order if layout.order_matters else None)
    given["decimal"] = given["decimal"] or (layout.decimal if layout.decimal == "," else None)
    recognised_by = tuple(column.header for column in own if column.header and not (column.date or column.day))
    rows = (layout.header[0] + 1, layout.header[1] + 1) if layout.header_stated else None
    return SavedLayout(file, (recognised_by,), roles, codes, SavedAnswers(**given), rows, sha256)


def _name(layout: Layout, index: int) -> str:
    text = layout.columns[index].header
    is_plain = text and not _is_pattern(text) and sum(column.header == text for column in layout.columns) == 1
    return text if is_plain else f"${column_letters(index)}"


def as_text(layouts: Sequence[SavedLayout]) -> str:
    """The layouts as TOML. Sheets with the same header share one."""
    distinct = {layout.recognised_by: layout for layout in layouts}.values()
    lines = [line for layout in distinct for line in ["[[layout]]", *_toml("layout", msgspec.to_builtins(layout)), ""]]
    return "\n".join(lines)


def _toml(name: str, table: dict) -> Iterator[str]:
    """The standard library only reads TOML. Its strings and arrays are written as JSON's are."""

    def written(value: object) -> str:
        return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")

    keys = {key: key if re.fullmatch(r"[A-Za-z_-]+", key) else written(key) for key in table}
    yield from (f"{keys[key]} = {written(value)}" for key, value in table.items() if not isinstance(value, dict))
    for key, value in table.items():
        if value and isinstance(value, dict):
            yield from ["", f"[{name}.{keys[key]}]", *_toml(f"{name}.{keys[key]}", value)]
