"""Adopting a programme: its calendar and its series are fixed, for the monthly routine."""

from dataclasses import replace
from datetime import date

import numpy as np

from wqdesk.analyses.programme.practice import by_month
from wqdesk.analyses.programme.results import Programme
from wqdesk.data.measurements import is_quality
from wqdesk.data.panel import period_steps
from wqdesk.data.project_data import ProjectData
from wqdesk.data.scope import Scope
from wqdesk.engine.programme.calendars import Visit
from wqdesk.project.adoption import FILL, AdoptedSeries, Adoption, Calendar, recipe_of
from wqdesk.project.run import Run


def adopt_programme(data: ProjectData, run: Run) -> Adoption:
    """The routine takes over from the last visit, at any station of the project."""
    programme: Programme = run.result
    data, needed = by_month(data), np.where(programme.yearly, Visit.NONE, programme.needed)
    sampled = ~np.isnan(data.panel.values[:, needed > 0]).all(axis=1)
    everywhere = data.with_scope(Scope(last=data.scope.last)).measurements
    visits = period_steps(everywhere.of_results("time")[is_quality(everywhere)], "month")
    last_step = int(visits.max(initial=data.panel.steps[sampled][-1]))
    series = tuple(
        AdoptedSeries((station, parameter), FILL, "estimate", data.parameter_setups[parameter].tolerance, last_step)
        for station, parameter in np.argwhere(needed).tolist()
    )
    calendar = Calendar(programme.chosen.calendar, needed, programme.due)
    return Adoption(date.today(), replace(recipe_of(data, series), last_step=last_step, calendar=calendar), run)
