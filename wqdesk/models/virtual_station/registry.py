"""The list of virtual-station models. A new model is a fit function, its fitted class and an entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from wqdesk.data.panel import Panel
from wqdesk.models.settings import ModelSettings
from wqdesk.models.virtual_station import baselines, blend, neural, spatial
from wqdesk.models.virtual_station.contract import Target
from wqdesk.runtime.progress import Progress

Fitted = (
    baselines.SeasonalMean | baselines.Line | neural.Networks | spatial.InverseDistance | spatial.Kriging | blend.Blend
)
"""Each holds only plain arrays and its `details`. Its `predict(panel)` gives trials × periods, NaN where it cannot."""


@dataclass(frozen=True)
class Model:
    title: str
    fit: Callable[[Panel, Target, ModelSettings, Progress], Fitted]
    colour: str
    about: str
    cost: int = 1
    """Its rough running time, for the progress bar."""
    needs_network: bool = False


# Colours are from Okabe and Ito's and Paul Tol's colour-blind-safe palettes.
MODELS = {
    "seasonal-mean": Model(
        "Seasonal mean",
        baselines.fit_seasonal_mean,
        "#999999",
        "The station's own average for the calendar month. It uses no other station.",
    ),
    "nearest": Model(
        "Best reference", baselines.fit_nearest, "#999933", "The best correlated station's value, as it is."
    ),
    "linear": Model("Least squares", baselines.fit_linear, "#E69F00", "A straight-line fit on the reference stations."),
    "move1": Model(
        "MOVE.1",
        baselines.fit_move1,
        "#CCBB44",
        "The line of organic correlation on the best reference, which keeps the station's variability.",
    ),
    "idw": Model(
        "Inverse distance",
        spatial.fit_inverse_distance,
        "#EE8866",
        "The open stations' values, weighted by one over their squared distance.",
        needs_network=True,
    ),
    "kriging": Model(
        "Kriging",
        spatial.fit_kriging,
        "#117733",
        "Ordinary kriging of the open stations' values along the network.",
        2,
        needs_network=True,
    ),
    "kriging-anomaly": Model(
        "Kriging of anomalies",
        partial(spatial.fit_kriging, anomalies=True),
        "#009E73",
        "Kriging of each station's departure from its own seasonal mean.",
        2,
        needs_network=True,
    ),
    "blend": Model(
        "Blend",
        blend.fit_blend,
        "#0077BB",
        "A Gaussian process on every open station, their other parameters, the season and slow drift.",
        15,
    ),
    "elm": Model(
        "ELM",
        partial(neural.fit_extreme, weighted=False),
        "#56B4E9",
        "An extreme learning machine: one random hidden layer on the reference stations.",
        5,
    ),
    "welm": Model("WELM", neural.fit_extreme, "#7766CC", "An ELM whose samples are weighted by their quarter.", 5),
    "elm-dae": Model(
        "ELM-DAE",
        partial(neural.fit_extreme, deep=True),
        "#CC79A7",
        "A stack of denoising auto-encoders with a WELM on top.",
        10,
    ),
    "elm-cdae": Model(
        "ELM-CDAE",
        partial(neural.fit_extreme, deep=True, contractive=True),
        "#AA4499",
        "A stack of contractive denoising auto-encoders with a WELM on top.",
        20,
    ),
    "bpnn": Model(
        "BPNN",
        neural.fit_backpropagation,
        "#44AA99",
        "A network with one hidden layer, trained by Levenberg-Marquardt.",
        15,
    ),
    "ga-bpnn": Model(
        "GA-BPNN",
        partial(neural.fit_backpropagation, genetic=True),
        "#D55E00",
        "A BPNN that starts from the best weights of a genetic search.",
        70,
    ),
}
DEFAULT = "blend"
YARDSTICKS = ("seasonal-mean", "linear")
PAPER_MODELS = ("bpnn", "elm", "welm", "elm-dae", "elm-cdae", "kriging")
