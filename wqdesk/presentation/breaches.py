"""Breaches, and what could not be judged, as words and as JSON. Tables are those of `breaches_by_year`."""

import pandas as pd

from wqdesk.data.breaches import Unlimited, unjudged
from wqdesk.data.layers import in_metres, layer_name
from wqdesk.data.series_samples import SeriesSamples
from wqdesk.language import listed, tr, tr_plural
from wqdesk.presentation.as_json import Json, records
from wqdesk.presentation.depths import depth_range_words
from wqdesk.presentation.views import Figure

_MOST_NAMED = 3


def breach_method() -> tuple[str, str]:
    return tr("Breaches"), tr(
        "A breach is a single result that is proved to lie outside its station's limit. A result at the limit meets it."
    )


def no_limits_notice() -> str:
    return tr("No limits are set, so no breaches are counted. Choose a standard, or type limits, in the set-up.")


def awaited_limits_sentences(unlimited: Unlimited) -> list[str]:
    """Sentences that name the parameters that the standard would judge, once the analyst has answered."""
    sentences = []
    if unlimited.unanswered:
        names = listed(unlimited.unanswered, _MOST_NAMED)
        sentences.append(tr("Not judged until the match with the standard is answered: {names}.", names=names))
    if unlimited.no_unit:
        sentences.append(
            tr("Not judged until the unit is given: {names}.", names=listed(unlimited.no_unit, _MOST_NAMED))
        )
    return sentences


def no_limit_sentences(unlimited: Unlimited) -> list[str]:
    if not unlimited.no_limit:
        return []
    return [tr("Not judged where there is no limit: {names}.", names=listed(unlimited.no_limit, _MOST_NAMED))]


def depth_sentences(table: pd.DataFrame) -> list[str]:
    """The breaches' range of depths, if each of them has a depth."""
    if (table["with_depth"] < table["breaches"]).any():
        return []
    depths = depth_range_words(table["shallowest"].min(), table["deepest"].max())
    return [tr("Depth of the breaches: {depths}.", depths=depths)] if depths else []


def breach_figure(key: str, title: str, table: pd.DataFrame) -> Figure:
    """The count of breaches. It is “?” where no result could be judged, since 0 would read as an all-clear."""
    breaches, undecided, results = (int(one.sum()) for one in (table["breaches"], unjudged(table), table["results"]))
    note = tr_plural("of {count:,} result with a limit", "of {count:,} results with a limit", results)
    if undecided:
        note = tr("{judged:,} judged, {undecided:,} undecided", judged=results - undecided, undecided=undecided)
    return Figure(key, title, f"{breaches:,}" if undecided < results else "?", note, breaches > 0)


def breach_records(samples: SeriesSamples, table: pd.DataFrame) -> list[Json]:
    return records(
        station=samples.station_codes[table["series"]],
        parameter=samples.parameter_names[table["series"]],
        year=table["year"],
        n=table["results"],
        breaches=table["breaches"],
        undecided=table["undecided"],
        unpaired=table["unpaired"],
        held=table["held"],
        shallowest=in_metres(table["shallowest"].to_numpy()),
        deepest=in_metres(table["deepest"].to_numpy()),
        layer=[layer_name(depth) or None for depth in table["deepest"]],
    )
