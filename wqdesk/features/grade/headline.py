"""What a grading found, in sentences and figures."""

import numpy as np

from wqdesk.analyses.grades.results import Agreement, Grading
from wqdesk.data.grading.grades import NOT_MEASURED, UNCLEAR, Grades, Rule, is_all_yearly
from wqdesk.data.names import listed_stations, station_in_words, station_name
from wqdesk.features.grade.sample_views import causes, classes_apart
from wqdesk.features.grade.words import names_statistics, targets, water_type_sentences
from wqdesk.language import listed, tr, tr_plural
from wqdesk.presentation import grade_cells as cells
from wqdesk.presentation.numbers import percent
from wqdesk.presentation.views import Figure


def headline(grading: Grading) -> list[str]:
    """The year's verdict, with what the figures do not say. Empty without a year's grades."""
    latest, withheld = grading.latest_year(), _withheld_sentences(grading.rules, grading.samples)
    if not len(latest):
        return []
    return [_year_in_brief(grading), *withheld, *worst_sentences(grading), *_beyond_the_year(grading)]


def _has_targets(grading: Grading) -> bool:
    return all(rule.has_target for rule in grading.rules if rule.matches)


def _year_in_brief(grading: Grading) -> str:
    latest = grading.latest_year()
    missed, year = int(latest["polluted"].sum()), grading.reported_year
    if not _has_targets(grading):
        worst = latest.worst_first()
        return tr(
            "The worst annual class in {year} was {grade}",
            year=year,
            grade=grading.rules[worst["rule"][0]].standard.grade_titles[worst["grade"][0]],
        )
    if len(latest) == 1:
        name = station_name(latest["station"][0])
        if missed:
            return tr("{station} missed its target in {year}", station=name, year=year)
        return tr("{station}'s annual figures met its target in {year}", station=name, year=year)
    if not missed:
        return tr(
            "The annual figures of all {total:,} graded stations met their targets in {year}",
            total=len(latest),
            year=year,
        )
    return tr_plural(
        "{count:,} of {total:,} stations missed its target in {year}",
        "{count:,} of {total:,} stations missed their targets in {year}",
        missed,
        total=len(latest),
        year=year,
    )


def _beyond_the_year(grading: Grading) -> list[str]:
    """What the reported year's grades leave out: stations and items that could not be judged, and newer breaches."""
    rules, rows, samples, lines = grading.rules, grading.of_year(), grading.samples, []
    year = str(grading.reported_year)
    ungraded = rows.where(~rows.graded & (cells.judged_items(rules, rows)[1] > 0))
    if len(ungraded):
        lines.append(
            tr(
                "No grade for {year} at {stations}. At {first}: {why}.",
                year=year,
                stations=listed_stations(ungraded["station"], 5),
                first=station_in_words(ungraded["station"][0]),
                why=cells.why_ungraded(rules, ungraded.at(np.arange(1)))[0],
            )
        )
    passed = rows.where(rows.graded & ~rows["polluted"])
    if items := passed.by_item(rules, passed.classes < NOT_MEASURED, "class", "extra"):
        lines.append(
            tr(
                "Some stations that met the target in {year} could not be judged on {items}.",
                year=year,
                items=listed(items, 5),
            )
        )
    newer = samples["polluted"] & (samples.years > grading.reported_year)
    if grading.year and newer.any():
        lines.append(
            tr_plural(
                "Since {year}, {count:,} sample was polluted, at {stations}.",
                "Since {year}, {count:,} samples were polluted, at {stations}.",
                newer.sum(),
                year=year,
                stations=listed_stations(samples["station"][newer], 5),
            )
        )
    return lines


def _unclear_sentences(grading: Grading) -> list[str]:
    samples = grading.samples
    unclear = (samples.classes == UNCLEAR) & ~samples["polluted"][:, None]
    if not (items := samples.by_item(grading.rules, unclear, "class", "extra")):
        return []
    sentence = tr_plural(
        "In {count:,} sample that is not counted as polluted, {items} cannot be judged.",
        "In {count:,} samples that are not counted as polluted, {items} cannot be judged.",
        unclear.any(axis=1).sum(),
        items=listed(items, 5),
    )
    return [sentence]


def answer(grading: Grading) -> list[str]:
    withheld = _withheld_sentences(grading.rules, grading.samples)
    # Samples that await an answer would be clean, so a share of the rest misleads.
    lines = withheld if withheld and grading.samples.graded.any() else [_samples_sentence(grading), *withheld]
    lines += _unclear_sentences(grading)
    if names_statistics(grading.rules) and len(grading.latest_year()):
        lines.append(tr("{verdict}.", verdict=_year_in_brief(grading)))
    lines += [*worst_sentences(grading), *_beyond_the_year(grading)]
    if common := [tr("{item} ({count:,})", item=name, count=count) for name, count in causes(grading)[:3]]:
        lines.append(tr("Polluted samples are most often decided by {items}.", items=listed(common)))
    if grading.agreement:
        lines.append(_agreement_sentence(grading.samples, grading.agreement))
        lines += water_type_sentences(grading.agreement.water_types)
    target_of = np.array([rule.target for rule in grading.rules])[grading.samples["rule"]]
    for name, classes in classes_apart(grading).items():
        lines.append(
            tr(
                "Reported separately, as China's assessment method asks: {item} is worse than the target in "
                "{failed:,} of {judged:,}.",
                item=name,
                failed=(classes > target_of).sum(),
                judged=(classes >= 0).sum(),
            )
        )
    return lines


def worst_sentences(grading: Grading) -> list[str]:
    worst = grading.latest_year().worst_first()
    if not worst["polluted"].any():
        return []
    sentence = tr(
        "The worst station in {year} was {station}, graded “{grade}” for {cause}.",
        year=grading.reported_year,
        station=station_in_words(worst["station"][0]),
        grade=grading.rules[worst["rule"][0]].standard.grade_titles[worst["grade"][0]],
        cause=cells.deciding_words(grading.rules, worst, 0),
    )
    return [sentence]


def _samples_sentence(grading: Grading) -> str:
    samples, standard = grading.samples, cells.standards_title(grading.rules)
    graded, polluted = int(samples.graded.sum()), int(samples["polluted"].sum())
    if is_all_yearly(grading.rules):
        return tr(
            "The limits of {standard} apply to a year's statistics, so no single sample is graded.", standard=standard
        )
    if not graded:
        return tr("By {standard}, no sample can be judged.", standard=standard)
    if all(rule.standard.classes == ("",) for rule in grading.rules):
        return tr_plural(
            "By {standard}, {polluted:,} of {count:,} graded sample are polluted (they breach a limit).",
            "By {standard}, {polluted:,} of {count:,} graded samples are polluted (they breach a limit).",
            graded,
            standard=standard,
            polluted=polluted,
        )
    if len(targets(grading.rules)) > 1:
        return tr_plural(
            "By {standard}, {polluted:,} of {count:,} graded sample are polluted (worse than the station's target).",
            "By {standard}, {polluted:,} of {count:,} graded samples are polluted (worse than their station's target).",
            graded,
            standard=standard,
            polluted=polluted,
        )
    return tr_plural(
        "By {standard}, {polluted:,} of {count:,} graded sample are polluted (worse than “{target}”).",
        "By {standard}, {polluted:,} of {count:,} graded samples are polluted (worse than “{target}”).",
        graded,
        standard=standard,
        polluted=polluted,
        target=targets(grading.rules)[0],
    )


def _withheld_sentences(rules: tuple[Rule, ...], samples: Grades) -> list[str]:
    if not samples.withheld.any():
        return []
    offers = [
        tr("{parameter} for {item}", parameter=offer.parameter.name, item=match.item.title)
        for match in samples.awaited(rules)
        for offer in match.near
    ]
    if not samples.graded.any():
        return [tr("Say whether to use {offers}.", offers=listed(dict.fromkeys(offers)))]
    sentence = tr_plural(
        "{count:,} sample is not graded as clean until you say whether to use {offers}.",
        "{count:,} samples are not graded as clean until you say whether to use {offers}.",
        samples.withheld.any(axis=1).sum(),
        offers=listed(dict.fromkeys(offers)),
    )
    return [sentence]


def agency_polluted(grading: Grading, agreement: Agreement) -> int:
    """How many samples the agency calls polluted, among those that both have judged."""
    target_of = np.array([rule.target for rule in grading.rules])[grading.samples["rule"]]
    polluted = agreement.said > (target_of if agreement.has_classes else 0)
    return int((polluted & agreement.compared(grading.samples)).sum())


def _agreement_sentence(samples: Grades, agreement: Agreement) -> str:
    compared, agree = int(agreement.compared(samples).sum()), int(agreement.agrees(samples).sum())
    return tr_plural(
        "The data's own column “{column}” agrees on {agree:,} of {count:,} sample ({share}).",
        "The data's own column “{column}” agrees on {agree:,} of {count:,} samples ({share}).",
        compared,
        column=agreement.column,
        agree=agree,
        share=percent(agree / compared),
    )


def grading_figures(grading: Grading) -> list[Figure]:
    figures, latest, samples = [], grading.latest_year(), grading.samples
    if len(latest) and _has_targets(grading):
        missed = int(latest["polluted"].sum())
        figures.append(
            Figure(
                "stations_missed",
                tr("Stations that missed the target in {year}", year=grading.reported_year),
                tr("{count:,} of {total:,}", count=missed, total=len(latest)),
                tr("by their annual statistics") if names_statistics(grading.rules) else tr("by their annual means"),
                missed > 0,
            )
        )
    polluted, graded = int(samples["polluted"].sum()), int(samples.graded.sum())
    value = tr("{count:,} of {total:,}", count=polluted, total=graded)
    note = tr("{share} of those graded", share=percent(polluted / max(graded, 1)))
    if awaited := int(samples.withheld.any(axis=1).sum()):  # they would be clean, so a share of the rest misleads
        value = f"{polluted:,}"
        note = tr_plural("{count:,} more awaits your answer", "{count:,} more await your answer", awaited)
    if graded:
        figures.append(Figure("polluted", tr("Polluted samples"), value, note))
    for name, count in causes(grading)[:1]:
        note = tr("in {count:,} of the {total:,} polluted", count=count, total=polluted)
        figures.append(Figure("cause", tr("Most often decided by"), name, note))
    if agreement := grading.agreement:
        share = agreement.agrees(samples).sum() / agreement.compared(samples).sum()
        note = tr("it classifies {count:,} as polluted", count=agency_polluted(grading, agreement))
        figures.append(
            Figure("agreement", tr("Agreement with the agency"), f"{share:.1%}", note, bool(agreement.water_types))
        )
    return figures
