"""What every answer must say of the results that it did not compare: other depths, and other units."""

from collections.abc import Sequence

from wqdesk.data.names import station_in_words
from wqdesk.data.project_data import ProjectData
from wqdesk.data.unit_steps.step import UnitStep, days_in_words, factor_words
from wqdesk.language import Reason, fixed_reason, paragraph, reason, tr, tr_noop, tr_plural

SHALLOWEST = fixed_reason(
    "data.shallowest",
    tr_noop("Statistics and models use each visit's shallowest depth. Limits are tested at every depth."),
)


def held_out_notes(steps: Sequence[UnitStep]) -> list[Reason]:
    """One note that names the longest of the steps, if there are any."""
    if not steps:
        return []
    step = max(steps, key=lambda step: len(step.held))
    return [held_out(others=len(steps) - 1, factor=step.factor, **step.about)]


def data_notes(data: ProjectData) -> tuple[Reason, ...]:
    """The notes on held results and on the depth used."""
    if not data.files:
        return ()
    notes = held_out_notes(data.unit_steps)
    if data.pairing.depth is not None:
        notes.append(one_depth(depth=data.pairing.depth))
    elif data.measurements.has_several_depths:
        notes.append(SHALLOWEST)
    return tuple(notes)


@reason("data.one-depth")
def one_depth(depth: float) -> str:
    return tr("Only the results near {depth:g} m are used.", depth=depth)


@reason("data.held-out")
def held_out(parameter: str, station: str, first: str, last: str, factor: float, others: int) -> str:
    step = tr(
        "{parameter} at {station} seems to be in another unit from {first} to {last} ({factor}).",
        parameter=parameter,
        station=station_in_words(station),
        factor=factor_words(factor),
        **days_in_words(first, last),
    )
    more = tr_plural("So does {count:,} other series.", "So do {count:,} other series.", others)
    action = tr("Those results are left out of statistics and models until you keep or convert them as suspect values.")
    return paragraph([step, more, action] if others else [step, action])
