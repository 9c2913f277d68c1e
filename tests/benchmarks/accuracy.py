"""Accuracy on real rivers, beside general-purpose learners."""

import warnings
from dataclasses import replace

import lightgbm
import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor

from tests.benchmarks.scripted import gaussian_process
from tests.benchmarks.timing import print_table
from tests.rivers import REAL_DATA, read
from wqdesk.analysis.compare import compare
from wqdesk.analysis.comparison import CompareSettings
from wqdesk.engine.statistics.scores import rmse
from wqdesk.importing.rivers.networks import read_network
from wqdesk.runtime.progress import no_progress
from wqdesk.runtime.workers import WorkerPool

LEARNERS = {
    "Gaussian process": gaussian_process,
    "Random forest": lambda inputs: RandomForestRegressor(min_samples_leaf=3, random_state=0),
    "LightGBM": lambda inputs: lightgbm.LGBMRegressor(verbose=-1, n_jobs=1),
}


class PeerErrors:
    """The test RMSE of each learner for one series, on wqdesk's own split and scored dates."""

    def __init__(self, panel, series):
        self.panel, self.series = panel, series

    def __call__(self, progress):
        warnings.simplefilter("ignore")
        panel, series = self.panel, self.series
        station, parameter = panel.stations.index(series.station), panel.parameters.index(series.parameter)
        y, start, turn = (
            panel.values[:, station, parameter],
            len(panel.steps) - len(series.scored),
            2 * np.pi * panel.years,
        )
        references = panel.values[:, [panel.stations.index(name) for name in series.references], parameter]
        everything = np.delete(panel.values, station, axis=1).reshape(len(y), -1)
        inputs = {
            "three references and season": np.column_stack([references, np.sin(turn), np.cos(turn)]),
            "all of the blend's inputs": np.column_stack(
                [everything, np.roll(references, 1, 0), np.sin(turn), np.cos(turn), panel.years]
            ),
        }
        train, test, errors = np.flatnonzero(~np.isnan(y[:start])), start + np.flatnonzero(series.scored), {}
        for name, values in inputs.items():
            frame = pd.DataFrame(values)
            x = ((frame - frame.iloc[train].mean()) / frame.iloc[train].std()).fillna(0).to_numpy()
            for learner, make in LEARNERS.items():
                errors[f"{learner}, {name}"] = rmse(make(x.shape[1]).fit(x[train], y[train]).predict(x[test]) - y[test])
        return errors


def accuracy_table():
    rows = []
    for path in sorted((REAL_DATA / "rivers").glob("*.csv")):
        network = next(
            (REAL_DATA / "networks").glob(f"{path.stem}.csv"), REAL_DATA / "networks" / path.stem / "stations.csv"
        )
        data = replace(read(path), network=read_network(network) if network.exists() else None)
        test_from = data.panel.dates[int(0.7 * len(data.panel.steps))].item().date()
        found = compare(data, CompareSettings(test_from=test_from)).series
        with WorkerPool(processes=True) as pool:
            peers = pool.run([PeerErrors(data.panel, series) for series in found], no_progress)
        for series, errors in zip(found, peers, strict=True):
            own = {f"`{r.model}`": r for r in series.models} | {"(recommended)": series.result_of(series.recommended)}
            baseline = own["`linear`"].scores.rmse
            rows += [(path.stem, name, r.scores.rmse / baseline, r.coverage) for name, r in own.items()]
            rows += [(path.stem, name, error / baseline, np.nan) for name, error in errors.items()]
    table = pd.DataFrame(rows, columns=["river", "model", "ratio", "coverage"]).assign(log=lambda t: np.log(t["ratio"]))
    by_model, by_river = table.groupby("model"), np.exp(table.pivot_table("log", "model", "river"))
    print(f"{by_model.size().max()} series\n")
    print_table(
        ["Model", "Score", *by_river.columns, "Worst", "Coverage"],
        (
            [
                name,
                *(f"{score:.3f}".replace("nan", "") for score in (np.exp(log), *by_river.loc[name])),
                f"{by_model['ratio'].max()[name]:.2f}",
                f"{by_model['coverage'].mean()[name]:.1%}".replace("nan%", ""),
            ]
            for name, log in by_model["log"].mean().sort_values().items()
        ),
    )
