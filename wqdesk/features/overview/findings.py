"""An overview's findings, ranked, each with the place where its evidence is."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wqdesk.analyses.assessment import words as status_words
from wqdesk.analyses.assessment.results import FAILED, WORSE
from wqdesk.analyses.assessment.words import stations_words
from wqdesk.analyses.overview.results import Overview, Stopped
from wqdesk.analyses.trends.answer import no_findings_sentence, past_sentences
from wqdesk.analyses.trends.findings import TrendFinding, ranked_findings
from wqdesk.analyses.trends.results import IMPROVING, WORSENING
from wqdesk.data.data_notes import held_out_notes
from wqdesk.data.names import station_in_words
from wqdesk.features.overview import headline, troubles
from wqdesk.features.overview.headline import MOST_NAMED
from wqdesk.language import listed, month_text, paragraph, tr, tr_plural
from wqdesk.presentation.breaches import awaited_limits_sentences, no_limit_sentences, no_limits_notice
from wqdesk.presentation.findings import Kind, Rank, in_order, leading
from wqdesk.presentation.severity import Severity
from wqdesk.presentation.views import Evidence

_MOST_LEADING, _FEWEST_LEADING = 8, 5
"""The first counts the answer's sentences too."""
_TROUBLES_TOLD = 3


class Finding(NamedTuple):
    rank: Rank
    topic: str
    severity: Severity
    sentence: str
    evidence: Evidence


class Findings(NamedTuple):
    """Each thing is said in one of these only."""

    answer: list[str]
    leading: list[Finding]
    others: list[Finding]


def findings_of(found: Overview) -> Findings:
    trends = ranked_findings(found.trends, np.arange(found.trends.samples.count))
    told = list(_troubles(found, trends))
    untold = [one for one in trends if not any(one.sentences[0] in other.sentence for other in told)]
    answer = headline.limits_answer(found) or _trend_answer(found, trends)
    every = [*told, *_classes(found), *_not_judged(found, answer), *_trends(found, untold, bool(trends))]
    unsaid = [one for one in (*every, *_attention(found)) if one.sentence not in answer]
    first = leading(unsaid, max(_MOST_LEADING - len(answer), _FEWEST_LEADING), len(told) or 1)
    return Findings(answer, first, [one for one in in_order(unsaid) if one not in first])


def _trend_answer(found: Overview, trends: list[TrendFinding]) -> list[str]:
    """The answer where there are no limits: the first trend, or else why there is none."""
    if trends:
        return [trends[0].sentences[0]]
    why = no_findings_sentence(found.trends, np.arange(found.trends.samples.count))
    return [why] if found.trends.is_current.any() else [headline.extent(found), why]


def _troubles(found: Overview, trends: list[TrendFinding]) -> Iterator[Finding]:
    """The parameters that fail or breach, each of the first few with where it is heading."""
    every = troubles.troubles_of(found)
    for place, one in enumerate(every[:_TROUBLES_TOLD]):
        sentence = paragraph([one.sentence, troubles.outlook(found, one, trends)])
        yield Finding(Rank(kind=one.kind, smallness=place), one.topic, one.severity, sentence, one.evidence)
    if others := [one for one in every[_TROUBLES_TOLD:] if one.severity == Severity.BAD]:
        names = listed([one.parameter for one in others], MOST_NAMED + 1)
        sentence = tr("Also beyond a limit in {year}: {parameters}.", year=found.year, parameters=names)
        yield Finding(Rank(kind=Kind.MORE_BREACHES), tr("Breaches"), Severity.BAD, sentence, others[0].evidence)
    for sentence in headline.newer_sentences(found):
        name = headline.most_breached(found.judged.parameter_names, found.newer_breaches)[0]
        evidence = Evidence("summary", parameter=name)
        yield Finding(Rank(kind=Kind.NEWER_BREACH), tr("Breaches"), Severity.BAD, sentence, evidence)


def _classes(found: Overview) -> Iterator[Finding]:
    if (status := found.assessment) is None:
        return
    topic, evidence = tr("Classes"), Evidence("assess")
    if found.classes:
        is_failed = (status.by_station["verdict"] == FAILED).any()
        is_good = status.has_target and not found.ungraded
        severity = Severity.BAD if is_failed else Severity.GOOD if is_good else Severity.NEUTRAL
        rank = Rank(kind=Kind.CLASS_WORSE, smallness=-1)
        yield Finding(rank, topic, severity, status_words.stations_sentence(status), evidence)
    for change, sentence in status_words.change_sentences(status).items():
        kind, severity = (Kind.CLASS_WORSE, Severity.BAD) if change == WORSE else (Kind.IMPROVING, Severity.GOOD)
        yield Finding(Rank(kind=kind), topic, severity, sentence, evidence)
    if lacking := status_words.lacking_sentences(status) if found.unlimited.yearly else []:
        yield _not_known(lacking[0], evidence)
    elif found.ungraded:
        yield _not_known(
            tr("No class can be given yet for {stations}.", stations=stations_words(found.ungraded)), evidence
        )


def _not_known(sentence: str, evidence: Evidence, is_urgent: bool = True) -> Finding:
    """A finding on what could not be judged. It is urgent if it may hide a breach that the analyst can uncover."""
    rank = Rank(kind=Kind.NOT_KNOWN) if is_urgent else Rank(lacks_limit=True)
    return Finding(rank, tr("Not known"), Severity.WARNING if is_urgent else Severity.NEUTRAL, sentence, evidence)


def _not_judged(found: Overview, answer: list[str]) -> Iterator[Finding]:
    set_up = Evidence("setup", "parameters")
    for note in held_out_notes(found.unit_steps):  # one may be a real change, which trends leave out until it is kept
        evidence = Evidence("data", "suspects", note.values["station"], note.values["parameter"])
        yield Finding(Rank(kind=Kind.NOT_KNOWN, smallness=-2), tr("Check"), Severity.WARNING, str(note), evidence)
    for sentence in (awaited := awaited_limits_sentences(found.unlimited)):
        yield _not_known(sentence, Evidence("assess"))._replace(rank=Rank(kind=Kind.NOT_KNOWN, smallness=-1))
    for sentence in headline.held_sentences(found):
        yield _not_known(sentence, Evidence("data", "suspects"))
    if not set(headline.unsampled_sentences(found)) & set(answer):
        is_urgent = any(one.breached_before for one in found.unsampled)
        for sentence in headline.unsampled_sentences(found, with_stopped=False):  # those have their own finding
            yield _not_known(sentence, Evidence("data", "coverage"), is_urgent)
    for sentence in headline.undecided_sentences(found):
        series = found.breaches["series"].iloc[found.breaches["undecided"].argmax()]
        yield _not_known(sentence, Evidence("summary", parameter=found.judged.parameter_of(series).name), False)
    if len(found.all_breaches):
        yield from (_not_known(sentence, set_up, False) for sentence in no_limit_sentences(found.unlimited))
    elif not awaited and not found.unlimited.yearly:
        rank = Rank(lacks_limit=True, kind=Kind.BREACH)
        yield Finding(rank, tr("Breaches"), Severity.NEUTRAL, no_limits_notice(), set_up)


def _trends(found: Overview, untold: list[TrendFinding], has_any: bool) -> Iterator[Finding]:
    trends, samples = found.trends, found.trends.samples
    for one in untold:
        name = samples.parameter_of(one.series).name
        evidence = Evidence("trend", station=samples.station_codes[one.series], parameter=name)
        yield Finding(one.rank, one.topic, one.severity, one.sentences[0], evidence)
    series = np.flatnonzero(np.isin(trends.direction, [IMPROVING, WORSENING]) & trends.is_firm)
    for sentence in past_sentences(trends, series):
        yield Finding(Rank(is_past=True), tr("In the past"), Severity.NEUTRAL, sentence, Evidence("trend"))
    if not has_any:
        sentence = no_findings_sentence(trends, np.arange(samples.count))
        yield Finding(Rank(), tr("Trends"), Severity.NEUTRAL, sentence, Evidence("trend"))


def _attention(found: Overview) -> Iterator[Finding]:
    rank = Rank(lacks_limit=True, kind=Kind.DATA)

    def finding(sentence: str, view: str, parameter: str = "") -> Finding:
        return Finding(rank, tr("Check"), Severity.WARNING, sentence, Evidence("data", view, parameter=parameter))

    if found.slips:
        sentence = tr_plural(
            "{count:,} value looks like a mistake.", "{count:,} values look like mistakes.", found.slips
        )
        yield finding(sentence, "suspects")
    if found.conflicts:
        sentence = tr_plural(
            "{count:,} result conflicts with another for the same sample.",
            "{count:,} results conflict with others for the same samples.",
            found.conflicts,
        )
        yield finding(sentence, "conflicts")
    by_parameter: dict[str, list[Stopped]] = {}
    for stopped in found.stopped:
        by_parameter.setdefault(stopped.parameter, []).append(stopped)
    if own := by_parameter.pop("", None):
        sentence = tr("No sample since {month} at {stations}.", **_last_sampled(own))
        yield finding(sentence, "coverage")._replace(rank=rank._replace(smallness=-1))
    names = sorted(by_parameter, key=lambda name: -len(by_parameter[name]))
    if len(names) > 1:
        sentence = tr("No longer measured at some or all stations: {parameters}.", parameters=listed(names, MOST_NAMED))
        yield Finding(rank, tr("Check"), Severity.WARNING, sentence, Evidence("overview", "stopped"))
    elif names:
        own = by_parameter[names[0]]
        sentence = tr(
            "{parameter} has not been measured since {month} at {stations}.", parameter=names[0], **_last_sampled(own)
        )
        yield finding(sentence, "coverage", names[0])


def _last_sampled(stopped: list[Stopped]) -> dict[str, str]:
    """The latest month in which any stopped, and the stations, each with its own month where these differ."""
    latest = sorted(stopped, key=lambda one: one.last, reverse=True)
    month = month_text(latest[0].last)
    if month_text(latest[-1].last) == month:
        return {"month": month, "stations": stations_words([one.station for one in stopped])}
    names = [f"{station_in_words(one.station)} ({month_text(one.last)})" for one in latest]
    return {"month": month, "stations": listed(names, MOST_NAMED)}
