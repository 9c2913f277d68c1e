"""The settings that the models share."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from wqdesk.engine.neural.elm import Noise
from wqdesk.engine.neural.elm_search import SearchGrid
from wqdesk.language import tr_noop
from wqdesk.settings import setting

CLASSIFIER_SETTINGS = ("trials", "seed", "population", "generations")
"""The fields that classifiers use. Virtual stations use them all."""


@dataclass(frozen=True)
class ModelSettings:
    search: Literal["quick", "paper"] = setting(
        "quick",
        tr_noop("Search"),
        tr_noop("How many nodes, layers and λ values the neural networks try."),
        choices={"quick": tr_noop("Quick"), "paper": tr_noop("The paper's whole grid")},
    )
    trials: int = setting(
        10,
        tr_noop("Trials"),
        tr_noop("A model with random parts is run this often, and its estimates are averaged."),
        between=(1, 100),
    )
    seed: int = setting(
        0,
        tr_noop("Seed"),
        tr_noop("The same data, settings and seed always give the same numbers."),
        between=(0, 2**31 - 1),
    )
    population: int = setting(
        50, tr_noop("GA individuals"), tr_noop("How many neural networks the genetic search keeps."), between=(4, 500)
    )
    generations: int = setting(
        100, tr_noop("GA generations"), tr_noop("How long the genetic search runs."), between=(1, 2000)
    )
    season_weights: Literal["share", "inverse"] = setting(
        "share",
        tr_noop("WELM weights"),
        tr_noop("The paper weighs a sample by its quarter's share. The inverse favours thinly sampled seasons."),
        choices={"share": tr_noop("The quarter's share"), "inverse": tr_noop("The inverse of its share")},
    )
    noise: Noise = setting(
        SearchGrid.noise,
        tr_noop("Auto-encoder noise"),
        tr_noop("How inputs are corrupted while the auto-encoders learn."),
        choices={
            "gaussian": tr_noop("Gaussian"),
            "masking": tr_noop("Masking"),
            "salt-and-pepper": tr_noop("Salt and pepper"),
        },
    )
    noise_level: float = setting(
        SearchGrid.noise_level,
        tr_noop("Noise level"),
        tr_noop("The noise's standard deviation, or the share of inputs corrupted."),
        between=(0, 1),
    )
    encoder_c: float = setting(
        SearchGrid.encoder_c,
        tr_noop("Encoder C"),
        tr_noop("A larger C regularises the auto-encoders less."),
        between=(1e-6, 1e10),
    )

    def generators(self) -> list[np.random.Generator]:
        """One per trial, so that a trial does not depend on what else was run."""
        return [np.random.default_rng([self.seed, trial]) for trial in range(self.trials)]

    def for_validation(self) -> "ModelSettings":
        """Refits that only measure error use fewer trials and generations, which if anything overstates it."""
        return replace(self, trials=min(self.trials, 2), generations=min(self.generations, 20))
