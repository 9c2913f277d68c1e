"""The blend: a Gaussian process on every open station, their other parameters, the season and slow drift."""

import numpy as np
from msgspec import Struct

from wqdesk.data.panel import Panel
from wqdesk.engine.preparation.asinh_scale import AsinhScale
from wqdesk.engine.regression.gaussian_process import GaussianProcess, fit_process
from wqdesk.engine.statistics.correlation import pearson
from wqdesk.engine.statistics.folds import scattered
from wqdesk.models.settings import ModelSettings
from wqdesk.models.virtual_station import reasons
from wqdesk.models.virtual_station.blend_constants import BlendConstants
from wqdesk.models.virtual_station.blend_inputs import BlendInputs, learn_inputs
from wqdesk.models.virtual_station.contract import Details, Target
from wqdesk.runtime.progress import Progress

CONSTANTS = BlendConstants()


class Blend(Struct, frozen=True, tag="blend"):
    """On the target's asinh scale, estimate = Gaussian process + carry·lasting shift + the stations' shared excess."""

    details: Details
    inputs: BlendInputs
    scale: AsinhScale
    process: GaussianProcess
    carry: float

    def predict(self, panel: Panel, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        prepared = self.inputs.prepare(panel, rows)
        estimates = self.process.predict(prepared.inputs)
        estimates += self.carry * prepared.lasting_shift
        estimates += self.inputs.shared_excess(prepared.stations) / self.scale.deviation
        return np.where(prepared.unmeasured, np.nan, self.scale.undo(estimates))[None]


def fit_blend(panel: Panel, target: Target, settings: ModelSettings, progress: Progress) -> Blend:
    scale, standardised = AsinhScale.learn_and_apply(target.history[:, None], CONSTANTS.knee_share)
    t = standardised[:, 0]
    inputs = learn_inputs(panel, target, t, CONSTANTS)
    rows = np.flatnonzero(~np.isnan(t))
    rows = rows[scattered(len(rows), CONSTANTS.most_rows)]
    prepared, t = inputs.prepare(panel, rows), t[rows]

    # Noise in the stations' mean flattens the fitted slope to about r. A lasting shift has averaged that noise out,
    # so most of the missing 1 − r is passed on directly.
    r = float(np.nan_to_num(pearson(t[:, None], prepared.station_mean[:, None])[0].item()))
    carry = CONSTANTS.shift_carry * (1 - max(r, 0))

    remainder = t - carry * prepared.lasting_shift
    priors = inputs.priors(season_waves=prepared.inputs.smooth[0].shape[1])
    process = fit_process(prepared.inputs, remainder, priors, CONSTANTS.process, progress)

    series = tuple((station, parameter) for station, parameter in inputs.series.tolist())
    chosen = reasons.blend_inputs(series=len(series), stations=len({station for station, _ in series}))
    return Blend(Details(series, chosen), inputs, scale, process, carry)
