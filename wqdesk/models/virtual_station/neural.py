"""Paper A's networks: the four extreme learning machines and the back-propagation network."""

from dataclasses import replace
from statistics import median_low

import numpy as np
from msgspec import Struct

from wqdesk.data.panel import Panel
from wqdesk.engine.neural import elm_search as search
from wqdesk.engine.neural.bpnn import Penalty, Shape, levenberg_marquardt, samples
from wqdesk.engine.neural.genetic import evolve, random_networks
from wqdesk.engine.neural.layers import Net, apply_net
from wqdesk.engine.statistics.folds import rotated_folds, thinned
from wqdesk.models.settings import ModelSettings
from wqdesk.models.virtual_station.contract import Details, Target
from wqdesk.models.virtual_station.references import References
from wqdesk.runtime.progress import Progress, part_of

BPNN_NODES = {"quick": (3, 6), "paper": (3, 6, 9, 12, 15, 18)}
_BPNN_ROWS = 6000


class Networks(Struct, frozen=True, tag="networks"):
    details: Details
    references: References
    trials: tuple[tuple[Net, ...], ...]
    """A trial's prediction is the mean of its networks."""
    centre: float
    scale: float
    reach: tuple[float, float]
    """The target's training range. Only a shared rise in the references may carry an estimate past it."""

    def predict(self, panel: Panel) -> np.ndarray:
        x = self.references.scaled(panel)
        outputs = np.stack([sum(apply_net(net, x) for net in nets) / len(nets) for nets in self.trials])
        return np.clip(outputs * self.scale + self.centre, *self.reach) + self.references.event(panel)


class _Training:
    def __init__(self, panel: Panel, target: Target) -> None:
        self.references = target.references
        rows = ~np.isnan(target.history) & self.references.complete(panel)
        y = target.history[rows]
        self.centre, self.scale = float(y.mean()), float(y.std()) or 1.0
        self.x, self.t = self.references.scaled(panel)[rows], (y - self.centre) / self.scale
        self.reach = float(y.min()), float(y.max())
        self.quarters = panel.months[rows] // 3

    def networks(self, trials: list[tuple[Net, ...]], details: Details) -> Networks:
        return Networks(details, self.references, tuple(trials), self.centre, self.scale, self.reach)


def season_weights(quarters: np.ndarray, inverse: bool) -> np.ndarray:
    """Each sample's quarter's share of the samples. The inverse is scaled to agree with it on an even record."""
    share = (np.bincount(quarters) / len(quarters))[quarters]
    return 1 / (16 * share) if inverse else share


def fit_extreme(
    panel: Panel,
    target: Target,
    settings: ModelSettings,
    progress: Progress,
    *,
    weighted: bool = True,
    deep: bool = False,
    contractive: bool = False,
) -> Networks:
    data = _Training(panel, target)
    w = season_weights(data.quarters, settings.season_weights == "inverse") if weighted else np.ones(len(data.t))
    grid = search.SearchGrid(search.SHALLOW_NODES[settings.search])
    if deep:
        lambdas = search.LAMBDAS[settings.search] if contractive else (0.0,)
        grid = replace(
            grid,
            nodes=search.DEEP_NODES[settings.search],
            depth=search.DEPTH[settings.search],
            lambdas=lambdas,
            encoder_c=settings.encoder_c,
            noise=settings.noise,
            noise_level=settings.noise_level,
        )
    draws = search.draw(settings.generators(), grid, *data.x.shape)
    errors = search.validation_errors(data.x, data.t, w, draws, grid, progress)
    choices = [search.choose(trial, grid) for trial in errors]
    trials = []
    for index, choice in enumerate(choices):
        progress(1.0)
        trials.append((search.fit_elm(data.x, data.t, w, draws.of(slice(index, index + 1)), grid, choice),))

    nodes, depth, lambda_, c = (median_low(values) for values in zip(*choices, strict=True))
    chosen = [f"{nodes} nodes", *[f"{depth} layer{'s' * (depth > 1)}"] * deep, *[f"λ = {lambda_:g}"] * contractive]
    best = errors.min(axis=(3, 4)).mean(axis=0) * data.scale
    tuning = np.array([(grid.nodes[row], layer + 1, error) for (row, layer), error in np.ndenumerate(best)])
    even = weighted and not deep and np.ptp(w) < 0.02
    notes = ("Every quarter has about as many samples, so WELM is here the same as ELM with C/4.",) * bool(even)
    details = Details(data.references.series, ", ".join([*chosen, f"C = {c:g}"]), errors[0].size, notes, tuning)
    return data.networks(list(trials), details)


def fit_backpropagation(
    panel: Panel, target: Target, settings: ModelSettings, progress: Progress, *, genetic: bool = False
) -> Networks:
    """Each trial trains a network per fold, stopping on the fold's held-out block, and averages the three."""
    data = _Training(panel, target)
    order, training = rotated_folds(thinned(len(data.t), _BPNN_ROWS), search.FOLDS)
    order = np.tile(order, (settings.trials, 1))
    everything = samples(2 * data.x[order] - 1, data.t[order], np.ones(order.shape))
    train, held_out = everything.rows(slice(training)), everything.rows(slice(training, None))
    rng, sizes = np.random.default_rng(settings.seed), BPNN_NODES[settings.search]
    steps = len(sizes) + 3 * genetic

    def descend(shape: Shape, starts: np.ndarray, step: int) -> tuple[np.ndarray, float]:
        found, errors = levenberg_marquardt(
            shape, starts, train, penalty=Penalty(decay=0.1), held_out=held_out, progress=part_of(progress, step, steps)
        )
        return found, float(np.sqrt(errors.sum() / held_out.t.size))

    shapes = [Shape(data.x.shape[1], nodes) for nodes in sizes]
    runs = [descend(shape, random_networks(shape, rng, len(order)), step) for step, shape in enumerate(shapes)]
    errors = np.array([error for _, error in runs])
    best = int(np.argmax(errors <= search.NEAR_TIE * errors.min()))
    shape, vectors = shapes[best], runs[best][0]
    if genetic:
        population = random_networks(shape, rng, len(order), settings.population)
        starts, _ = evolve(
            shape,
            population,
            train,
            rng,
            settings.generations,
            lambda done: progress((len(sizes) + 2 * done) / steps),
        )
        vectors = descend(shape, starts, steps - 1)[0]
    # The networks saw inputs from −1 to 1; fold that into their first layer.
    nets = [shape.as_net(vector) for vector in vectors]
    nets = [(np.vstack([2 * first[:-1], first[-1] - first[:-1].sum(axis=0)]), last) for first, last in nets]
    trials = [tuple(nets[start : start + search.FOLDS]) for start in range(0, len(nets), search.FOLDS)]
    tuning = np.column_stack([sizes, np.ones(len(sizes)), errors * data.scale])
    return data.networks(trials, Details(data.references.series, f"{shape.nodes} nodes", len(sizes), (), tuning))
