"""With several result columns, a sign, limit or unit column belongs to the one that it names or stands beside."""

from dataclasses import replace

import numpy as np
import pandas as pd

from wqdesk.data.names import word_key
from wqdesk.data.parameters import known_kind
from wqdesk.importing.cells.content import Content
from wqdesk.importing.cells.parsed import each_text, values_in
from wqdesk.importing.cells.vocabulary import cell_says, header_is, header_word, pattern
from wqdesk.importing.files.grid import as_text
from wqdesk.importing.layout.headers import Header
from wqdesk.importing.layout.model import RESULT_ROLES, Column, Role

RESULT_DETAILS = {Role.QUALIFIER, Role.NON_DETECT, Role.REJECTED, Role.LIMIT, Role.UNIT}
_CLEAR_GAP = 0.15
"""In mean rank, between the flagged values on one side and on the other."""


def attach_details(
    columns: list[Column], headers: list[Header], contents: list[Content], fixed: dict[int, Role]
) -> list[Column]:
    columns = list(columns)
    named = {word_key(headers[i].name): i for i, column in enumerate(columns) if column.role in RESULT_ROLES}
    for index, (header, content) in enumerate(zip(headers, contents, strict=True)):
        for role in (Role.QUALIFIER, Role.LIMIT, Role.UNIT):
            match = pattern("headers", f"{role}-of").fullmatch(header.name)
            if match and word_key(match[1]) in named and fixed.get(index, role) == role:
                columns[index] = Column(header.text, role, of=named[word_key(match[1])])
        word = header_word(header.name)
        if index in fixed or columns[index].of is not None:
            continue
        if content.cells and all(cell_says("any-sign", as_text(cell)) for cell, _ in content.cells):
            columns[index] = Column(header.text, Role.QUALIFIER)
        elif word and word[0] in RESULT_DETAILS:
            columns[index] = Column(header.text, Role(word[0]))
    results = [index for index, column in enumerate(columns) if column.role in RESULT_ROLES]
    if len(results) < 2 or any(headers[i].date for i in results) or any(c.role == Role.PARAMETER for c in columns):
        return columns
    parameters_across = any(known_kind(headers[index].name) for index in results)
    for role in RESULT_DETAILS - {Role.REJECTED}:
        loose = [index for index, column in enumerate(columns) if column.role == role and column.of is None]
        flags = any(contents[index].share(lambda cell: cell_says("below", as_text(cell))) for index in loose)
        # One status or unit column speaks for its whole row.
        if len(loose) > 1 or (flags and role == Role.QUALIFIER) or (loose and role == Role.LIMIT and parameters_across):
            leads = _leads(role, loose, results, headers, contents)
            for index in loose:
                before, after = [at for at in results if at < index][::-1], [at for at in results if at > index]
                columns[index] = replace(columns[index], of=(after or before)[0] if leads else (before or after)[0])
    return columns


def _leads(role: Role, loose: list[int], results: list[int], headers: list[Header], contents: list[Content]) -> bool:
    """Whether these columns stand before their results, as a sign does, or after them, as a flag does."""
    if loose[0] < results[0] or loose[-1] > results[-1] or role != Role.QUALIFIER:
        return loose[0] < results[0]
    # Non-detects are a column's lowest values.
    before, after = list[np.ndarray](), list[np.ndarray]()
    for index in loose:
        flagged = each_text(contents[index].grid, contents[index].codes, lambda text: cell_says("below", text), bool)
        before.append(_ranks(contents[max(at for at in results if at < index)])[flagged])
        after.append(_ranks(contents[min(at for at in results if at > index)])[flagged])
    gaps = np.concatenate(before) - np.concatenate(after)
    if len(gaps) and abs(gaps.mean()) > _CLEAR_GAP:
        return bool(gaps.mean() > 0)
    return header_is("leading-sign", headers[loose[0]].text)


def _ranks(content: Content) -> np.ndarray:
    """From 0 for the lowest value, or an empty cell, to 1."""
    values = values_in(content.grid, content.codes).numbers(".")[content.codes]
    return ((pd.Series(values).rank(na_option="top") - 0.5) / len(values)).to_numpy()
