"""Why a station is no control, and what qualifies a measured change."""

from datetime import date

from wqdesk.data.names import listed_stations
from wqdesk.data.unit_steps.step import factor_words
from wqdesk.language import fixed_reason, month_text, reason, tr, tr_noop
from wqdesk.presentation.numbers import amount, percent
from wqdesk.presentation.sampled_months import months_text

DOWNSTREAM = fixed_reason("effect.downstream", tr_noop("It lies downstream, so the change reaches it too."))
MAY_BE_DOWNSTREAM = fixed_reason("effect.same-river", tr_noop("It is on the same river, and may lie downstream."))
LEFT_OUT = fixed_reason("effect.left-out", tr_noop("It was left out by choice."))
TOO_FEW = fixed_reason("effect.too-few", tr_noop("It has too few measured values in the station's months."))
CHANGED = fixed_reason("effect.changed", tr_noop("It had a change of its own, against the other controls."))
LESS_ALIKE = fixed_reason("effect.less-alike", tr_noop("Others follow the station more closely."))

NO_CONTROLS = fixed_reason(
    "effect.no-controls",
    tr_noop(
        "No other station can serve as a control, so this compares the station with its own past. It cannot tell the "
        "measure from the weather or from a change in the laboratory."
    ),
)
FEW_CONTROLS = fixed_reason(
    "effect.few-controls",
    tr_noop("With under three controls, a change at one of them cannot be told from a change at the station."),
)
NO_DIRECTION = fixed_reason(
    "effect.no-direction",
    tr_noop(
        "Nothing says which stations lie downstream. One that does would hide part of the change: import a river "
        "network, or leave it out of the controls (--not-controls)."
    ),
)
OWN_TREND = fixed_reason(
    "effect.own-trend",
    tr_noop(
        "The station was already drifting away from what its controls and seasons explain. The expected values "
        "continue that trend, so it is not counted as a change."
    ),
)


@reason("effect.changed-controls")
def changed_controls(stations: list[str]) -> str:
    return tr(
        "Not used as controls, because they changed at about the same time: {stations}.",
        stations=listed_stations(stations),
    )


@reason("effect.step-is-counted")
def step_is_counted(factor: float, month: str) -> str:
    return tr(
        "The step in {month} ({factor}) falls at the date, so here it counts as the change. It is also a unit's "
        "factor: check that the laboratory did not change its unit.",
        month=month_text(date.fromisoformat(month)),
        factor=factor_words(factor),
    )


@reason("effect.step-is-not-counted")
def step_is_not_counted(factor: float, month: str) -> str:
    return tr(
        "The step in {month} ({factor}) may be a change of unit, and does not count. Results beyond it are rescaled if "
        "they are from before the date, and are otherwise left out.",
        month=month_text(date.fromisoformat(month)),
        factor=factor_words(factor),
    )


@reason("effect.some-months")
def some_months(months: list[int]) -> str:
    return tr(
        "The change is that of {months} only. The other months were not sampled both before and after the date.",
        months=months_text(months),
    )


@reason("effect.moved-floor")
def moved_floor(floor: float, unit: str) -> str:
    return tr(
        "Results pile up at {floor} on one side of the date only, at other stations too. That is taken for a "
        "laboratory's limit, so every result up to it counts as a non-detect.",
        floor=amount(floor, unit),
    )


@reason("effect.common-limit")
def common_limit(limit: float, unit: str) -> str:
    return tr(
        "Every result under {limit} counts as a non-detect, so that another detection limit cannot look like a change.",
        limit=amount(limit, unit),
    )


@reason("effect.piled")
def piled(share: float, floor: float, unit: str) -> str:
    return tr(
        "{share} of the results on one side of the date are exactly {floor}. If that is a laboratory's limit, mark "
        "them as non-detects.",
        share=percent(share),
        floor=amount(floor, unit),
    )


@reason("effect.moved-hour")
def moved_hour(before: float, after: float) -> str:
    return tr(
        "The station's visits moved from about {before:02.0f}:00 to {after:02.0f}:00, and its controls' did not. A "
        "daily cycle would look like a change.",
        before=before,
        after=after,
    )
