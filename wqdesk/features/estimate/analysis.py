"""An adopted plan, of closures or a programme, applied to the project's data."""

from dataclasses import dataclass, replace

from wqdesk.data.dataset import ImportedFile
from wqdesk.data.merging import may_be_the_same
from wqdesk.data.project_data import ProjectData
from wqdesk.features.estimate import reasons
from wqdesk.features.estimate.alignment import align
from wqdesk.features.estimate.closure import follow_closure
from wqdesk.features.estimate.results import Estimation
from wqdesk.features.estimate.wanted import in_scope
from wqdesk.project.adoption import Adoption
from wqdesk.runtime.progress import Progress, no_progress
from wqdesk.runtime.workers import pin_blas

_MOST_INPUTS_NAMED = 20


@dataclass(frozen=True, eq=False)
class EstimateSettings:
    adoption: Adoption
    new_files: tuple[ImportedFile, ...] = ()
    """Estimate the periods of these files, which the data holds. With none, every period since each series stopped."""


def estimate(data: ProjectData, settings: EstimateSettings, progress: Progress = no_progress) -> Estimation:
    return issue_estimates(data, settings, progress)[0]


def issue_estimates(
    data: ProjectData, settings: EstimateSettings, progress: Progress = no_progress
) -> tuple[Estimation, Adoption]:
    """The estimates, and the plan with them on its record."""
    pin_blas()
    alignment = align(data, settings.adoption.recipe)
    if settings.adoption.recipe.calendar:
        from wqdesk.features.estimate.routine import follow_programme  # it loads scipy

        estimation, adoption = follow_programme(data, settings.adoption, alignment, settings.new_files, progress)
    else:
        estimation, adoption = follow_closure(data, settings.adoption, alignment, settings.new_files, progress)
    notes = list(estimation.notes)
    if alignment.unused:
        notes.append(reasons.not_in_plan(names=alignment.unused))
    notes += [may_be_the_same(name=name, other=other) for name, other in alignment.similar]
    to_check = estimation.inputs_to_check[-_MOST_INPUTS_NAMED:]
    breaches = tuple(one for one in estimation.breaches if in_scope(data, one.station, one.parameter))
    return replace(estimation, breaches=breaches, inputs_to_check=to_check, notes=tuple(notes)), adoption
