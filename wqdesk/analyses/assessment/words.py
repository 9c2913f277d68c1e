"""An assessment in sentences: each row's reason, and the findings that the status page and the Overview share."""

import math
from typing import Any

import pandas as pd

from wqdesk.analyses.assessment.results import BETTER, FAILED, INSUFFICIENT, SURE, WORSE, Assessment
from wqdesk.analyses.assessment.rows import Row, class_bounds, deciding, item_of, worst_by_one_rule, worst_first
from wqdesk.data.conditions import OF_THE_WATER
from wqdesk.data.grading.grades import HELD, NOT_MEASURED, TOO_FEW, UNCLEAR, UNPAIRED, Rule
from wqdesk.data.items import Item, input_titles, share_allowed
from wqdesk.data.limits import Limit
from wqdesk.data.names import listed_stations, station_in_words
from wqdesk.language import listed, month_text, paragraph, tr, tr_plural, with_semicolons
from wqdesk.presentation.grade_cells import value_text

MOST_NAMED = 3


def grade_title(rule: Rule, grade: int) -> str:
    return rule.standard.grade_titles[grade] if grade >= 0 else ""


def class_titles(found: Assessment, table: pd.DataFrame) -> list[str]:
    """Each row's class, as “II or better” where censored results only bound it."""
    titles = []
    for row, bound in zip(table.itertuples(), class_bounds(found, table), strict=True):
        title = grade_title(found.rules[row.rule], row.grade)
        if bound == BETTER:
            title = tr("{grade} or better", grade=title)
        elif bound == WORSE:
            title = tr("{grade} or worse", grade=title)
        titles.append(title)
    return titles


def _shared_title(found: Assessment, alike: pd.DataFrame) -> str:
    """The class of rows that have the same one. It is bounded only if it is for all of them."""
    return min(class_titles(found, alike), key=len)


def value_words(row: Row, unit: str) -> str:
    """The statistic or the worst sample. One that rests on censored results is given as what they prove."""
    low, high = (value_text(end, 0, "", row.limit) for end in (row.lowest, row.highest))
    if row.lowest == row.highest or low == high or not row.n:
        return value_text(row.value, 0, unit, row.limit)
    if row.lowest <= 0 or not high:
        return f"{'<' + high if high else '>' + low if row.lowest > 1e-300 else '?'} {unit}".strip()
    return tr("{low} to {high} {unit}", low=low, high=high, unit=unit).strip()


def limit_words(rule: Rule, row: Row, unit: str) -> str:
    """The limit that applied, and whose class it is."""
    if math.isnan(row.minimum) or math.isnan(row.maximum) or (math.isinf(row.minimum) and math.isinf(row.maximum)):
        return ""
    words = Limit(float(f"{row.minimum:.4g}"), float(f"{row.maximum:.4g}")).words(unit)
    if not rule.standard.has_classes or rule.roles[row.item] == "extra":
        return words
    return tr("{limit} for {grade}", limit=words, grade=grade_title(rule, row.limit_of))


def reason(found: Assessment, row: Row) -> str:
    """Why a rule's row has its class, or how much more data it needs, in one line."""
    item = item_of(found, row)
    clauses = [_lacking(row, item) if row.grade < 0 else _measured(found.rules[row.rule], row, item)]
    if row.unpaired and row.grade != UNPAIRED:
        clauses.append(
            tr_plural(
                "{count:,} sample has no limit, for lack of {names}",
                "{count:,} samples have no limit, for lack of {names}",
                row.unpaired,
                names=_needed(item),
            )
        )
    if row.unseen and row.grade >= 0:
        clauses.append(tr_plural("{count} quarter was not sampled", "{count} quarters were not sampled", row.unseen))
    return with_semicolons(clauses)


def _needed(item: Item) -> str:
    return input_titles(item.needed_inputs)


def _measured(rule: Rule, row: Row, item: Item) -> str:
    value, limit = value_words(row, item.unit), limit_words(rule, row, item.unit)
    if not item.is_counted:
        return tr("{statistic} is {value}, against {limit}", statistic=item.rule_title, value=value, limit=limit)
    allowed = tr("{count:,.0f} allowed", count=row.allowed)
    worst = tr("the worst is {value}", value=value)
    if item.formulas:  # each sample has its own, and the one given is the worst sample's
        worst, limit = tr("the worst is {value}, against {limit}", value=value, limit=limit), tr("the limit")
    if item.terms.days:
        beyond = tr_plural(
            "{statistic}: beyond {limit} on {count:,} occasion",
            "{statistic}: beyond {limit} on {count:,} occasions",
            int(row.beyond),
            statistic=item.rule_title,
            limit=limit,
        )
        return with_semicolons([beyond, allowed, *([] if item.allowed else [worst])])
    if item.allowed:
        share = 100 * share_allowed(item.allowed[row.limit_of])[0]
        by_test = tr("{count:,.0f} allowed by a binomial test of {share:.3g}%", count=row.allowed, share=share)
        allowed = by_test if item.terms.confidence else allowed
    beyond = tr_plural(
        "{beyond:,.0f} of {count:,} sample beyond {limit}",
        "{beyond:,.0f} of {count:,} samples beyond {limit}",
        row.n,
        beyond=row.beyond,
        limit=limit,
    )
    return with_semicolons([beyond, *[allowed] * item.is_yearly, *[worst] * (not item.allowed)])


def _lacking(row: Row, item: Item) -> str:
    if row.grade == TOO_FEW and row.lacking:
        return tr_plural("needs {count:,} more sample", "needs {count:,} more samples", row.lacking)
    if row.grade == TOO_FEW:
        return tr_plural(
            "needs a sample in {count} more quarter", "needs a sample in {count} more quarters", row.unseen
        )
    if row.grade == UNPAIRED:
        return tr_plural(
            "{count:,} sample has no limit, for lack of {names}",
            "{count:,} samples have no limit, for lack of {names}",
            row.unpaired,
            names=_needed(item),
        )
    if row.grade == HELD:
        return tr("a change of unit awaits your answer")
    if row.grade == UNCLEAR:
        return tr("results written with < or > leave it on either side of the limit")
    return tr_plural("not sampled; needs {count:,} sample", "not sampled; needs {count:,} samples", row.lacking)


def period_words(found: Assessment) -> str:
    """“2024”, or the span of the one window that all rules share, if it is not that calendar year."""
    first, last = found.by_rule["first"].min(), found.by_rule["last"].max()
    if found.by_rule["first"].nunique() != 1 or (first.month, first.year) == (1, found.year):
        return str(found.year)
    if first.month == 1 and last.month == 12:
        return f"{first.year}–{found.year}"
    return tr("{first} to {last}", first=month_text(first.date()), last=month_text(last.date()))


def stations_words(codes: Any) -> str:
    return listed_stations(codes, MOST_NAMED)


def awaited_sentences(found: Assessment) -> list[str]:
    offers = [
        tr("{parameter} for {item}", parameter=near.parameter.name, item=match.item.title)
        for match in found.awaited
        for near in match.near
    ]
    return [tr("Say whether to use {offers}.", offers=listed(dict.fromkeys(offers)))] if offers else []


def stations_sentence(found: Assessment) -> str:
    """The stations that fail, or those in the worst class. If none fails, it tells of any that have no class."""
    stations, parameters = found.by_station, found.by_parameter
    classed, sampled = (
        (stations["grade"] >= 0).sum(),
        parameters[parameters["grade"] != NOT_MEASURED]["station"].nunique(),
    )
    if not 0 < classed < sampled or (stations["verdict"] == FAILED).any():
        return _worst_stations(found)
    few = tr(
        "Only {classed:,} of the {sampled:,} sampled stations could be given a class.", classed=classed, sampled=sampled
    )
    return paragraph([_worst_stations(found), few])


def _worst_stations(found: Assessment) -> str:
    """It gives no share while a match is unanswered."""
    graded, period = worst_first(found, found.by_station[found.by_station["grade"] >= 0]), period_words(found)
    if graded.empty:
        return tr("No station can be given a class for {period}.", period=period)
    failed, worst = graded[graded["verdict"] == FAILED], graded.iloc[0]
    if not found.has_target:
        alike = graded[graded["class"] == worst["class"]]
        named = {"period": period, "grade": _shared_title(found, alike)}
        if found.awaited:
            return tr(
                "In {period}, the worst class so far is “{grade}”, at {stations}.",
                stations=stations_words(alike["station"]),
                **named,
            )
        return tr_plural(
            "In {period}, the worst class is “{grade}”, at {worst:,} of {count:,} station: {stations}.",
            "In {period}, the worst class is “{grade}”, at {worst:,} of {count:,} stations: {stations}.",
            len(graded),
            worst=len(alike),
            stations=stations_words(alike["station"]),
            **named,
        )
    if failed.empty:
        in_part = (found.by_parameter["verdict"] == INSUFFICIENT) | (found.by_parameter["unseen"] > 0)
        if found.awaited or in_part.any():
            return tr("In {period}, no station fails on what could be judged.", period=period)
        return tr("In {period}, every station meets its target.", period=period)
    if found.awaited:
        return tr(
            "In {period}, the target is missed at {stations}.",
            period=period,
            stations=stations_words(failed["station"]),
        )
    return tr_plural(
        "In {period}, the target is missed at {failed:,} of {count:,} station: {stations}.",
        "In {period}, the target is missed at {failed:,} of {count:,} stations: {stations}.",
        len(graded),
        period=period,
        failed=len(failed),
        stations=stations_words(failed["station"]),
    )


def parameter_sentences(found: Assessment) -> dict[str, str]:
    """A sentence for each parameter that fails, or that gives the worst class. The most widespread comes first."""
    table = worst_first(found, deciding(found))
    graded = table[table["grade"] >= 0]
    bad = graded[graded["verdict"] == FAILED]
    if bad.empty and not found.has_target:
        bad = graded[graded["grade"] == max(graded["grade"].max(), 1)]
    sentences, totals = {}, graded["parameter"].value_counts()
    for name, own in sorted(bad.groupby("parameter", sort=False), key=lambda pair: -len(pair[1])):
        worst = worst_by_one_rule(found, own)
        named = {"parameter": name, "station": station_in_words(worst.station), "why": reason(found, worst)}
        if found.has_target:
            sentences[str(name)] = tr_plural(
                "{parameter} fails at {failed:,} of {count:,} station, worst at {station}: {why}.",
                "{parameter} fails at {failed:,} of {count:,} stations, worst at {station}: {why}.",
                totals[name],
                failed=len(own),
                **named,
            )
        else:
            alike = own[own["class"] == own["class"].iloc[0]]
            sentences[str(name)] = tr_plural(
                "{parameter} is {grade} at {worst:,} of {count:,} station, worst at {station}: {why}.",
                "{parameter} is {grade} at {worst:,} of {count:,} stations, worst at {station}: {why}.",
                totals[name],
                grade=_shared_title(found, alike),
                worst=len(alike),
                **named,
            )
    return sentences


def change_sentences(found: Assessment) -> dict[str, str]:
    """The classes that changed beyond chance, by WORSE and BETTER."""
    sentences = {}
    for change in (WORSE, BETTER):
        names = [
            tr(
                "{parameter} at {station} ({before} to {grade})",
                parameter=row.parameter,
                station=station_in_words(row.station),
                before=grade_title(found.rules[row.rule], row.before),
                grade=grade_title(found.rules[row.rule], row.grade),
            )
            for row in worst_first(found, found.by_parameter[found.by_parameter["change"] == change]).itertuples()
        ]
        if names and change == WORSE:
            sentences[change] = tr(
                "Worse than in the period before, beyond chance: {names}.", names=listed(names, MOST_NAMED)
            )
        elif names:
            sentences[change] = tr(
                "Better than in the period before, beyond chance: {names}.", names=listed(names, MOST_NAMED)
            )
    return sentences


def doubt_sentences(found: Assessment) -> list[str]:
    stations = found.by_station
    doubted = stations[stations["confidence"] < SURE].sort_values("confidence")
    if doubted.empty:
        return []
    names = stations_words(doubted["station"])
    return [
        tr(
            "The class could well be another at {stations}: its confidence is under {share:.0%}.",
            stations=names,
            share=SURE,
        )
    ]


def lacking_sentences(found: Assessment) -> list[str]:
    """For each parameter that was sampled and yet has no class somewhere, how much more it needs."""
    table = found.by_parameter
    lacking, sentences = table[table["grade"] < NOT_MEASURED], []
    for name, own in sorted(lacking.groupby("parameter", sort=False), key=lambda pair: -len(pair[1])):
        row = next(own[own["grade"] == own["grade"].mode().iloc[0]].itertuples())
        sentence = tr_plural(
            "{parameter} has no class at {count:,} station. At {station}: {why}.",
            "{parameter} has no class at {count:,} stations. At {station}: {why}.",
            len(own),
            parameter=name,
            station=station_in_words(row.station),
            why=reason(found, row),
        )
        sentences.append(paragraph([sentence, *_renaming_sentences(found, row)]))
    return sentences


def _renaming_sentences(found: Assessment, row: Row) -> list[str]:
    """For a row with no limit: the parameters that may be what its formula lacks."""
    names = item_of(found, row).needed_inputs if row.grade == UNPAIRED else ()
    return [
        tr("If {parameter} is meant, rename it as “{name}”.", parameter=like.name, name=OF_THE_WATER[name].title)
        for name in names
        for like in found.record.conditions.near_sources(name)[:1]
    ]


def methods(found: Assessment) -> list[tuple[str, str]]:
    classes = tr(
        "Each parameter is judged by every rule of its standard, over that rule's window, and the worst decides. The "
        "worst parameter gives the station's class. A limit that depends on the water is worked out for each sample."
    )
    confidence = tr(
        "A class's confidence is the chance that measuring all the time would give the same class. It comes from the "
        "samples' spread and their distance from the limits, and leaves out any bias in sampling or analysis. A class "
        "has changed beyond chance if that is at least 90% sure."
    )
    methods = [(tr("Classes"), classes), (tr("Confidence"), confidence)]
    for standard in dict.fromkeys(rule.standard for rule in found.rules):
        if standard.about:
            methods.append((standard.shown_title, paragraph(standard.about_sentences)))
    return methods
