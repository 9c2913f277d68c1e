"""Exports of hydrometric databases, whose headers are not a table's. Each row keeps its number."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

_ZRXP_FACT = re.compile(r"(?:^#|[|;]\*[|;])\s*(SANR|SNAME|CNAME|CUNIT|RINVAL|LAYOUT)(.*?)(?=[|;]\*[|;]|$)")
_ZRXP_INVALID = "-777"
"""Unless the header says otherwise."""
_USUAL_STATISTICS = {"", "mean", "point", "inst"}


def is_zrxp(lines: Iterable[str]) -> bool:
    return any(line.startswith("#") and re.search(r"[|;]\*[|;]", line) for line in islice(lines, 20))


def zrxp_rows(lines: Iterable[str]) -> Iterator[list[str]]:
    """WISKI's ZRXP as a row for each result. Each block of comments names the series of the lines below it."""
    facts: dict[str, str] = {}
    in_header = False
    for number, line in enumerate(lines):
        if line.startswith("#"):
            facts, in_header = (facts if in_header else {}) | dict(_ZRXP_FACT.findall(line.strip())), True
        if line.startswith("#") or not line.strip():
            yield [] if number else ["Station", "Date", "Parameter", "Value", "Unit", "Status"]
            continue
        in_header = False
        cells = dict(zip(re.findall(r"\w+", facts.get("LAYOUT", "timestamp,value")), line.split(), strict=False))
        value, invalid = cells.get("value", ""), facts.get("RINVAL", _ZRXP_INVALID)
        value = "missing" if re.sub(r"\.0*$", "", value) == re.sub(r"\.0*$", "", invalid) else value
        station, parameter = facts.get("SNAME") or facts.get("SANR", ""), facts.get("CNAME", "")
        yield [station, cells.get("timestamp", ""), parameter, value, facts.get("CUNIT", ""), cells.get("status", "")]


def with_nrfa_header(rows: Iterator[list[str]]) -> Iterator[list[str]]:
    """The UK National River Flow Archive's series as a row for each result. Its facts stand above, one to a row."""
    start = list(islice(rows, 2))
    if [row[:2] for row in start] != [["file", "timestamp"], ["database", "id"]]:
        return chain(start, rows)
    return chain([["Station", "Date", "Parameter", "Value", "Unit", "Comment"], []], _nrfa_results(rows))


def _nrfa_results(rows: Iterator[list[str]]) -> Iterator[list[str]]:
    facts: dict[tuple[str, str], str] = {}
    for row in rows:
        first, second, third, *_ = *row, "", "", ""
        if not first[:1].isdigit():
            facts[first, second] = third
            yield []
            continue
        station = facts.get(("station", "name")) or facts.get(("station", "id"), "")
        yield [station, first, facts.get(("dataType", "name"), ""), second, facts.get(("dataType", "units"), ""), third]


def with_hydstra_header(rows: Iterator[list[str]]) -> Iterator[list[str]]:
    """Rewrite a header whose first column reads “Time”, “and”, “Date”, as stations over parameters."""
    start = list(islice(rows, 4))
    if [row[0] for row in start[:3] if row] != ["Time", "and", "Date"] or len(start) < 4:
        return chain(start, rows)
    has_statistics = not start[3][0]
    sites, names = dict(enumerate(start[0])), dict(enumerate(start[2]))
    statistics = dict(enumerate(start[3])) if has_statistics else {}
    stations, headers = ["Station"], ["Date"]
    for at in range(1, max(len(sites), len(names), len(statistics))):
        name, statistic = names.get(at, ""), statistics.get(at, "")
        is_quality = "qual" in (statistic or name).lower()
        stations.append(sites.get(at) or stations[-1])
        if statistic.lower() not in _USUAL_STATISTICS:
            name = f"{statistic} {name}"
        headers.append(name if names.get(at) and not is_quality else "Quality code")
    # Notes about the sites stand to the right of the first rows.
    body = (row[: len(headers)] for row in chain(start[3 + has_statistics :], rows))
    return chain([[]] * (1 + has_statistics), [stations, headers], body)
