"""Which stations follow each other most closely, in sentences and figures."""

import numpy as np

from wqdesk.analyses.correlation.analysis import Correlations
from wqdesk.data.names import station_in_words, station_name
from wqdesk.language import paragraph, tr, tr_plural
from wqdesk.presentation.views import Figure


def _highest(scores: np.ndarray) -> tuple[int, int] | None:
    """The pair of stations with the highest score, if any is over zero."""
    scores = np.triu(np.nan_to_num(scores), 1)
    first, second = np.unravel_index(scores.argmax(), scores.shape)
    return (int(first), int(second)) if scores[first, second] > 0 else None


def closest_pair(found: Correlations) -> tuple[int, int] | None:
    """The most closely correlated pair of stations. None if no correlation is firm and more than chance would give."""
    return _highest(found.support.closeness)


def _pair_fields(found: Correlations, pair: tuple[int, int]) -> dict[str, object]:
    first, second = (station_in_words(found.stations[at]) for at in pair)
    return {"first": first, "second": second, "r": found.r[pair], "pairs": found.pairs[pair]}


def _median(found: Correlations) -> float:
    return float(np.median(found.r[found.support.firm]))


def _none_shown(found: Correlations) -> str:
    if found.support.enough.any():
        return tr("No two stations are shown to follow each other in {parameter}.", parameter=found.parameter.name)
    return tr(
        "No two stations have enough varying {parameter} results in the same periods to correlate.",
        parameter=found.parameter.name,
    )


def _passed_over(found: Correlations) -> list[str]:
    """Why the highest R does not lead the answer, where few periods or extreme values are the reason."""
    pair, closest = _highest(found.r), closest_pair(found)
    if pair is None or pair == closest or (closest is None and found.support.firm[pair]):
        return []
    fields = _pair_fields(found, pair)
    if found.support.enough[pair] and not found.support.firm[pair]:
        return [
            tr(
                "{first} and {second} have R = {r:.3f}, but a few extreme values make it: without them it is "
                "{rest:z.3f}.",
                rest=np.nan_to_num(found.support.winsorised[pair]),
                **fields,
            )
        ]
    return [tr("{first} and {second} have R = {r:.3f}, but on only {pairs:,} pairs.", **fields)]


def correlation_answer(found: Correlations) -> str:
    lines = [_none_shown(found)]
    if pair := closest_pair(found):
        lines = [
            tr(
                "For {parameter}, {first} and {second} follow each other most closely "
                "(R = {r:.3f} on {pairs:,} pairs).",
                parameter=found.parameter.name,
                **_pair_fields(found, pair),
            )
        ]
    if found.support.firm.any():
        lines.append(tr("The median pair has R = {median:z.3f}.", median=_median(found)))
    return paragraph([*lines, *_passed_over(found)])


def correlation_headline(found: Correlations) -> list[str]:
    if pair := closest_pair(found):
        first, second = (station_in_words(found.stations[at]) for at in pair)
        return [
            tr("{first} and {second} follow each other most closely", first=first, second=second),
            *_passed_over(found),
        ]
    return [_none_shown(found), *_passed_over(found)]


def correlation_figures(found: Correlations) -> list[Figure]:
    firm, figures = found.support.firm, []
    if pair := closest_pair(found):
        shared = tr("on {count:,} shared periods", count=found.pairs[pair])
        figures.append(Figure("closest", tr("Closest pair"), f"R = {found.r[pair]:.3f}", shared))
    if firm.any():
        pairs = tr_plural("of {count:,} pair of stations", "of {count:,} pairs of stations", int(firm.sum()) // 2)
        figures.append(Figure("median", tr("Median pair"), f"R = {_median(found):z.3f}", pairs))
    if pair:
        best = np.fmax.reduce(np.where(firm, found.r, np.nan), axis=1)
        loner = int(np.nanargmin(best))
        note = tr("its best R is {r:.3f}", r=best[loner])
        figures.append(Figure("loner", tr("Least like any other"), station_name(found.stations[loner]), note))
    return figures
