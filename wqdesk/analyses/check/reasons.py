"""The details of a check's findings. Each follows the name of its station or parameter."""

from datetime import date

from wqdesk.analyses.check.results import Conflict
from wqdesk.data.limits import limit_words
from wqdesk.data.names import station_in_words
from wqdesk.data.unit_steps.step import factor_words
from wqdesk.language import Reason, day_text, fixed_reason, listed, month_text, reason, tr, tr_noop, tr_plural
from wqdesk.presentation.numbers import amount


def _day(day: str) -> str:
    return day_text(date.fromisoformat(day[:10]))


def _month(month: str) -> str:
    return month_text(date.fromisoformat(f"{month}-01"))


def _about(value: float) -> str:
    """An expected value, to the two figures that it deserves."""
    return f"{float(f'{value:.2g}'):,.12g}"


@reason("check.spelt-alike")
def spelt_alike(known: str) -> str:
    return tr("spelt almost like {known}", known=known)


@reason("check.takes-place")
def takes_place(known: str) -> str:
    return tr("named like {known}, whose results are missing", known=known)


@reason("check.same-code")
def same_code(known: str, code: str) -> str:
    return tr("shares “{code}” with {known}", known=known, code=code)


@reason("check.same-place")
def same_place(known: str, metres: float) -> str:
    return tr("{metres:,.0f} m from {known}", known=known, metres=metres)


@reason("check.same-substance")
def same_substance(known: str) -> str:
    return tr("seems to measure the same as {known}", known=known)


@reason("check.taken-as")
def taken_as(known: str) -> str:
    return tr("taken as {known}", known=known)


@reason("check.conflict")
def conflict(new: str, new_source: str, held: str, held_source: str, day: str) -> str:
    return tr(
        "{new} ({new_source}) against {held} ({held_source}) on {day}",
        new=new,
        held=held,
        day=_day(day),
        new_source=new_source,
        held_source=held_source,
    )


def conflict_of(one: Conflict) -> Reason:
    sources = {"new_source": one.new_source, "held_source": one.held_source}
    return conflict(new=f"{one.new} {one.unit}".strip(), held=one.held, day=f"{one.time:%Y-%m-%d}", **sources)


@reason("check.conflicts-settled")
def conflicts_settled(count: int, use_new: bool) -> str:
    if use_new:
        return tr_plural("{count:,} earlier value is replaced", "{count:,} earlier values are replaced", count)
    return tr_plural("{count:,} earlier value is kept", "{count:,} earlier values are kept", count)


@reason("check.slip")
def slip(result: str, day: str, expected: float) -> str:
    return tr(
        "{result} on {day}, where about {expected} is expected",
        result=result,
        day=_day(day),
        expected=_about(expected),
    )


@reason("check.suspect")
def suspect(result: str, day: str, code: str, values: dict) -> str:
    return tr("{result} on {day}: {why}", result=result, day=_day(day), why=Reason(code, values))


@reason("check.faulty")
def faulty(count: int, first: str, last: str, code: str, values: dict) -> str:
    days = _day(first) if first == last else tr("{first} to {last}", first=_day(first), last=_day(last))
    return tr_plural(
        "{count:,} reading, {days}: {why}",
        "{count:,} readings, {days}: {why}",
        count,
        days=days,
        why=Reason(code, values),
    )


@reason("check.breach")
def breach(result: str, day: str, limit: list[float | None], unit: str) -> str:
    return tr("{result} on {day}; limit: {limit}", result=result, day=_day(day), limit=limit_words(limit, unit))


@reason("check.usual-breaches")
def usual_breaches(count: int) -> str:
    return tr_plural(
        "{count:,} result, no worse than earlier breaches there",
        "{count:,} results, no worse than earlier breaches there",
        count,
    )


@reason("check.event")
def event(parameter: str, value: float, unit: str, usual: float, day: str) -> str:
    return tr(
        "with {parameter} of {value} on {day} against a usual {usual}",
        day=_day(day),
        parameter=parameter,
        value=amount(value, unit),
        usual=_about(usual),
    )


@reason("check.class-changed")
def class_changed(year: int, earlier_year: int, before: list[str], after: list[str]) -> str:
    """`before` and `after` are each a class's code and its verdict, if it has one."""
    was, now = (_class_words(*one) for one in (before, after))
    if year == earlier_year:
        return tr("{year} goes from {before} to {after}", year=year, before=was, after=now)
    return tr(
        "{year} is {after}, where {earlier_year} was {before}",
        year=year,
        before=was,
        after=now,
        earlier_year=earlier_year,
    )


def _class_words(code: str, verdict: str) -> str:
    if code in ("pass", "fail"):
        return tr("met") if code == "pass" else tr("failed")
    words = tr("failed") if verdict == "failed" else tr("met")
    return tr("{item} ({verdict})", item=code, verdict=words) if verdict else code


@reason("check.shifted")
def shifted(factor: float, month: str) -> str:
    return tr(
        "{factor} at every station in {month}, as if in another unit", factor=factor_words(factor), month=_month(month)
    )


@reason("check.unit-apart")
def unit_apart(unit: str, known: str) -> str:
    return tr("in {unit}, which cannot join {known}, so it is kept apart", unit=unit or tr("no unit"), known=known)


@reason("check.detection-limit")
def detection_limit(now: float, before: float, unit: str) -> str:
    return tr("now <{now:g} {unit}; it was <{before:g}", now=now, before=before, unit=unit)


@reason("check.copy")
def copy(count: int, day: str, earlier: str) -> str:
    return tr(
        "all {count:,} results of {day} repeat those of {earlier}", count=count, day=_day(day), earlier=_day(earlier)
    )


@reason("check.future")
def in_the_future(day: str) -> str:
    return tr("{day} is in the future", day=_day(day))


@reason("check.stray-date")
def stray_date(day: str) -> str:
    return tr("{day} is far from the file's other dates", day=_day(day))


@reason("check.unread")
def unread(count: int, text: str, code: str, values: dict) -> str:
    return tr_plural(
        "{count:,} cell, “{text}”: {why}",
        "{count:,} cells, such as “{text}”: {why}",
        count,
        text=text,
        why=Reason(code, values),
    )


@reason("check.moved")
def moved(km: float) -> str:
    return tr("{km} from where the record has it", km=amount(km, "km"))


@reason("check.not-visited")
def not_visited(month: str, is_planned: bool) -> str:
    if is_planned:
        return tr("planned for {month}, but with no results", month=_month(month))
    return tr("usually visited, but with no results in {month}", month=_month(month))


@reason("check.no-visits")
def no_visits(months: list[str]) -> str:
    return tr("no station has results in {months}", months=listed(map(_month, months), 3))


@reason("check.not-measured")
def not_measured(month: str) -> str:
    return tr("usually measured, but with no results in {month}", month=_month(month))


@reason("check.results-missing")
def results_missing(month: str, series: list[list[str]]) -> str:
    names = [tr("{parameter} at {station}", parameter=name, station=station_in_words(code)) for name, code in series]
    return tr("in {month}: {names}", month=_month(month), names=listed(names, 4))


NOT_HELD_BEFORE = fixed_reason("check.new", tr_noop("not in the record before"))


@reason("check.without-limits")
def without_limits(names: list[str]) -> str:
    return tr("No limit is set for {parameters}.", parameters=listed(names, 4))


@reason("check.not-checked")
def not_checked(why: str) -> str:
    return tr("Part of the check could not be made. {why}", why=why)
