"""With several result columns, a sign, limit or unit column belongs to the one that it names or stands beside."""

import re
from dataclasses import replace
from itertools import takewhile

import numpy as np
import pandas as pd

from wqdesk.data.measurements import BELOW, DETECTED
from wqdesk.data.names import word_key
from wqdesk.importing.cells.codes import CENSORING, Meaning, meaning_of
from wqdesk.importing.cells.content import Content
from wqdesk.importing.cells.parsed import each_text, values_in
from wqdesk.importing.cells.vocabulary import header_hints, header_is, parameter_kind, pattern, plain_words
from wqdesk.importing.files.coded_rows import EMPTY
from wqdesk.importing.layout.column_facts import unit_like
from wqdesk.importing.layout.model import RESULT_ROLES, UNUSED_ROLES, Column, Role
from wqdesk.importing.layout.table import Table, TableColumn

_OWNED_ROLES = (Role.QUALIFIER, Role.NON_DETECT, Role.LIMIT, Role.UNIT)
_STAND_INS = (0, 0.5, 0.5**0.5, 1)
"""The shares of a limit that are commonly written for a non-detect."""
_CLEAR_GAP = 0.15
"""In mean rank, between the flagged values on one side and on the other."""


def attach_details(columns: list[Column], table: Table) -> list[Column]:
    columns = _with_named_owners(columns, table)
    results = [index for index, column in enumerate(columns) if column.role in RESULT_ROLES]
    if len(results) < 2 or any(table.headers[index].date for index in results):
        return columns
    parameters_across = any(table.columns[index].known for index in results)
    for role in _OWNED_ROLES:
        loose = [index for index, column in enumerate(columns) if column.role == role and not column.owners]
        if len(loose) == 1:
            # One status column speaks for its whole row, but a sign, limit or unit cannot for several parameters.
            is_of_one = _below(table, loose[0]).any() if role == Role.QUALIFIER else parameters_across
            loose = loose if is_of_one else []
        if not loose:
            continue
        leads = _leads(role, loose, results, table)
        for index in loose:
            before = [at for at in reversed(results) if at < index]
            after = [at for at in results if at > index]
            sides = [*after[:1], *before[:1]] if leads else [*before[:1], *after[:1]]
            # A sign needs a number, so it belongs to the side that has them.
            signed = each_text(table.grid, table.body[:, index], lambda text: text in {"<", ">"}, bool)
            owner = max(sides, key=lambda at: table.body[signed, at].all())
            columns[index] = replace(columns[index], owners=(owner,))
    return columns


def _with_named_owners(columns: list[Column], table: Table) -> list[Column]:
    """Find the columns that are headed “Nitrate flag”, and those that repeat a word such as “Flag” or “Unit”."""
    results: dict[str, int] = {}
    for index, column in enumerate(columns):
        if column.role in RESULT_ROLES:
            name = table.headers[index].name
            spellings = name, column.header, re.sub(r"(?i)\W(result|value)$", "", name)
            results |= dict.fromkeys(map(word_key, spellings), index)
    found = list(columns)
    for index, column in enumerate(columns):
        content = table.columns[index]
        for role in (Role.QUALIFIER, Role.LIMIT, Role.UNIT):
            owner = results.get(word_key(_owner_named(role, table, index)) or "-", index)
            is_results = role == Role.QUALIFIER and content.numeric and not content.whole  # “Cadmium (Cd)”
            if owner != index and (column.role == role or not (column.stated or is_results)):
                found[index] = replace(column, role=role, owners=(owner,))
        if len(run := _run_named(columns, table, index)) > 1 and (column.role == Role.UNIT or not column.stated):
            found[index] = replace(column, role=Role.UNIT, owners=run)
        if column.stated or not content.count:
            continue
        # A column of nothing but 0 and 1 may be counts.
        is_flag = content.yes_or_no and (not content.numeric or header_hints("non-detect", column.header))
        if is_flag and (flagged := _owner_within(table, index, results)) is not None:
            role = Role.NON_DETECT if header_hints("non-detect", column.header) else Role.QUALIFIER
            found[index] = replace(column, role=role, owners=(flagged,))
        if (twin := _owner_within(table, index, results)) is not None and _stands_in(table.columns[twin], content):
            found[index] = replace(column, role=Role.NON_DETECT, owners=(twin,))
        if not found[index].owners and (censored := _owner_censored(table, index, results)) is not None:
            found[index] = replace(column, role=Role.QUALIFIER, owners=(censored,))
        if found[index].owners:
            continue
        is_other_unit = content.word == Role.UNIT and not unit_like(content)  # such as a building
        if column.role in (*UNUSED_ROLES, Role.MEASURED) and content.word in _OWNED_ROLES and not is_other_unit:
            found[index] = replace(column, role=Role(content.word))
        elif column.role == Role.LABEL and content.units:
            found[index] = replace(column, role=Role.UNIT)
    return found


def _stands_in(results: TableColumn, signed: TableColumn) -> bool:
    """Whether a column holds only cells such as “<0.2”, and the results have 0, 0.1 or 0.2 in their place."""
    if signed.known or not signed.numeric or signed.numbers:
        return False
    codes = np.stack([results.codes, signed.codes])[:, signed.codes != EMPTY]
    values = values_in(results.grid, codes)
    written, limits = values.as_decimals()[codes]
    is_stand_in = np.isclose(written, np.outer(_STAND_INS, limits), rtol=0.01).any(axis=0)
    return bool((is_stand_in & (values.censor[codes[0]] == DETECTED) & (values.censor[codes[1]] == BELOW)).all())


def _run_named(columns: list[Column], table: Table, index: int) -> tuple[int, ...]:
    """The results just before a column such as “Flow units” whose headers all begin with “Flow”."""
    stem = word_key(_owner_named(Role.UNIT, table, index))

    def is_named(at: int) -> bool:
        return word_key(columns[at].header).startswith(stem) and not _owner_named(Role.UNIT, table, at)

    return tuple(takewhile(is_named, reversed(range(index)))) if stem else ()


def _owner_within(table: Table, index: int, results: dict[str, int]) -> int | None:
    """The result column whose name is this header less its first or last word, as in “Cd cens”."""
    words = plain_words(table.headers[index].text).split()
    keys = ["".join(words[:-1]), "".join(words[1:])]
    return next((results[key] for key in keys if key and key in results), None)


def _owner_censored(table: Table, index: int, results: dict[str, int]) -> int | None:
    """The result column that a column of marks such as “BDL” names in any spelling: “NO3-N” for “Nitrate code”."""
    header, content = table.headers[index], table.columns[index]
    code_of = pattern("headers", "code-of").fullmatch(header.text)
    name = code_of[1] if code_of else _owner_named(Role.QUALIFIER, table, index)
    if not name or content.numeric or not any(meaning_of(text, "", {}) & CENSORING for text in content.few_texts):
        return None
    if word_key(name) in results:
        return results[word_key(name)]
    kind, others = parameter_kind(name), {at for at in results.values() if table.columns[at].numeric}
    alike = [at for at in others if kind and parameter_kind(table.headers[at].name) == kind]
    return alike[0] if len(alike) == 1 else None


def _owner_named(role: Role, table: Table, index: int) -> str:
    header = table.headers[index]
    if role == Role.QUALIFIER and re.fullmatch(r"r\d{5}", header.text, re.IGNORECASE):  # in RDB, of p and those digits
        return f"p{header.text[1:]}"
    for spelling in (header.text, header.name):
        if match := pattern("headers", f"{role}-of").fullmatch(spelling):
            return next(group for group in match.groups() if group)
    return ""


def _below(table: Table, index: int) -> np.ndarray:
    """The rows that this column marks as below a limit."""

    def is_below(text: str) -> bool:
        meaning = meaning_of(text, table.headers[index].text, table.title.legend)
        return bool(meaning & (Meaning.LESS_THAN | Meaning.NOT_DETECTED))

    return each_text(table.grid, table.columns[index].codes, is_below, bool)


def _leads(role: Role, loose: list[int], results: list[int], table: Table) -> bool:
    """Whether these columns stand before their results, as a sign does, or after them, as a flag does."""
    if loose[0] < results[0] or loose[-1] > results[-1] or role != Role.QUALIFIER:
        return loose[0] < results[0]
    # Non-detects are a column's lowest values.
    gaps = []
    for index in loose:
        before = _ranks(table.columns[max(at for at in results if at < index)])
        after = _ranks(table.columns[min(at for at in results if at > index)])
        gaps += (before - after)[_below(table, index)].tolist()
    if gaps and abs(np.mean(gaps)) > _CLEAR_GAP:
        return bool(np.mean(gaps) > 0)
    return header_is("leading-sign", table.headers[loose[0]].text)


def _ranks(content: Content) -> np.ndarray:
    """From 0 for the lowest value, or an empty cell, to 1."""
    values = values_in(content.grid, content.codes).numbers(".")[content.codes]
    return ((pd.Series(values).rank(na_option="top") - 0.5) / len(values)).to_numpy()
