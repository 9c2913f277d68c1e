"""The analyses that could be made once a year: what that saves, and what it risks."""

import numpy as np

from wqdesk.analyses.programme.budget import money
from wqdesk.analyses.programme.results import Programme, QuietSeries
from wqdesk.language import listed, paragraph, tr, tr_plural
from wqdesk.presentation.columns import column
from wqdesk.presentation.views import View


def analyses_spared(found: Programme, quiet: QuietSeries) -> np.ndarray:
    """Stations × parameters: how many fewer a year the calendar on show needs if each is made once."""
    return np.asarray(np.maximum(found.planned.sum(axis=0) - 1, 0) * quiet.marked)


def _risk(quiet: QuietSeries) -> str:
    if not quiet.tested:
        return tr("The record is too short to test how often that would miss something.")
    return tr(
        "In the test years, {detected:,} of {tested:,} such results were higher, and {breached:,} breached a limit.",
        detected=quiet.detected,
        tested=quiet.tested,
        breached=quiet.breached,
    )


def offer(found: Programme) -> list[str]:
    """The offer to analyse less often, or what it saves once it is taken."""
    quiet = found.quiet
    if quiet is None or not (spared := analyses_spared(found, quiet)).any():
        return []
    saved = (spared * quiet.costs).sum(axis=0)
    ranked = np.lexsort((-spared.sum(axis=0), -saved))[: np.count_nonzero(spared.any(axis=0))]
    names = listed([found.parameters[at].name for at in ranked], 3)
    saving = tr_plural("{count:,} analysis", "{count:,} analyses", spared.sum())
    saving = money(saved.sum(), found.settings.currency) if saved.any() else saving
    if found.yearly.any():
        sentence = tr(
            "Analysed once a year where never detected or far under the limit: {names}. That saves {saving}.",
            names=names,
            saving=saving,
        )
    else:
        sentence = tr(
            "Fewer analyses: testing {names} once a year, where never detected or far under the limit, would save "
            "another {saving}.",
            names=names,
            saving=saving,
        )
    return [paragraph([sentence, _risk(quiet)])]


def analyses_view(found: Programme, quiet: QuietSeries) -> View:
    spared = analyses_spared(found, quiet)
    saved, highest = (spared * quiet.costs).sum(axis=0), np.fmax.reduce(quiet.highest, axis=0)
    rows = [at for at in np.lexsort((-spared.sum(axis=0), -saved)) if quiet.marked[:, at].any()]
    why = [
        tr("never detected") if np.isnan(share) else tr("at most {share:.0%} of the limit", share=max(share, 0.01))
        for share in highest[rows]
    ]
    columns = [
        column("parameter", tr("Parameter"), [found.parameters[at].name for at in rows]),
        column("stations", tr("Stations"), quiet.marked.sum(axis=0)[rows], "count"),
        column("why", tr("In the last five years"), why),
        column("spared", tr("Fewer analyses"), spared.sum(axis=0)[rows], "count"),
    ]
    if saved.any():
        columns.append(column("saving", tr("Saving a year"), saved[rows], "count", found.settings.currency))
    note = paragraph([tr("What could be analysed once a year."), _risk(quiet)])
    return View("analyses", tr("Fewer analyses"), columns, note)
