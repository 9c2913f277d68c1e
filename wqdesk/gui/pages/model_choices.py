"""The model settings that fold away under Advanced."""

from dataclasses import fields
from datetime import date
from typing import Any

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QDateEdit, QDoubleSpinBox

from wqdesk.analysis.comparison import CompareSettings
from wqdesk.data.project_data import ProjectData
from wqdesk.engine.neural.elm import NOISES
from wqdesk.errors import InputError
from wqdesk.gui.widgets.basic import CheckList, Choice, Form, spin
from wqdesk.models.settings import ModelSettings
from wqdesk.models.virtual_station.registry import MODELS

_USUAL = ModelSettings()


class TuningChoices:
    """What virtual stations and classifiers have in common."""

    def __init__(self, form: Form) -> None:
        self.inputs: dict[str, Any] = {
            "trials": form.add(
                "Trials",
                spin(1, 100, _USUAL.trials),
                "A model with random parts is run this often, and its estimates are averaged.",
                beside=True,
            ),
            "seed": form.add(
                "Seed",
                spin(0, 999_999, _USUAL.seed),
                "The same data, settings and seed always give the same numbers.",
                beside=True,
            ),
            "population": form.add(
                "GA individuals",
                spin(4, 500, _USUAL.population),
                "How many networks the genetic search keeps.",
                beside=True,
            ),
            "generations": form.add(
                "GA generations", spin(1, 2000, _USUAL.generations), "How long the genetic search runs.", beside=True
            ),
        }

    def tuning(self) -> ModelSettings:
        return ModelSettings(
            **{name: one.value if isinstance(one, Choice) else one.value() for name, one in self.inputs.items()}
        )

    def show(self, tuning: ModelSettings) -> None:
        for field in fields(tuning):
            if one := self.inputs.get(field.name):
                (one.choose if isinstance(one, Choice) else one.setValue)(getattr(tuning, field.name))


class ModelChoices(TuningChoices):
    def __init__(self, form: Form) -> None:
        self.models = form.add("Models", CheckList(8), "The models to fit and compare.")
        self.models.offer(
            {name: model.title for name, model in MODELS.items()}, True, {n: m.about for n, m in MODELS.items()}
        )
        self.test_from = form.add(
            "Test from", QDateEdit(), "Models train on the years before this date and are scored on the rest."
        )
        self.test_from.setDisplayFormat("yyyy-MM-dd")
        self.test_from.setCalendarPopup(True)
        self.test_from.setSpecialValueText("the last 30% of each record")
        search = form.add(
            "Search",
            Choice({"quick": "Quick", "paper": "The paper's whole grid"}),
            "How many nodes, layers and λ values the networks try.",
        )
        super().__init__(form)
        level = QDoubleSpinBox()
        level.setRange(0, 1)
        level.setSingleStep(0.05)
        self.inputs |= {
            "search": search,
            "season_weights": form.add(
                "WELM weights",
                Choice({"share": "The quarter's share", "inverse": "The inverse of its share"}),
                "The paper weighs a sample by its quarter's share. The inverse favours thinly sampled seasons.",
            ),
            "noise": form.add(
                "Auto-encoder noise",
                Choice({noise: noise for noise in NOISES}),
                "How inputs are corrupted while the auto-encoders learn.",
            ),
            "noise_level": form.add(
                "Noise level", level, "The noise's standard deviation, or the share of inputs corrupted.", beside=True
            ),
            "encoder_c": form.add(
                "Encoder C",
                Choice({float(c): f"{c:,}" for c in (1, 10, 30, 100, 1000, 10_000, 1_000_000)}),
                "A larger C regularises the auto-encoders less.",
                beside=True,
            ),
        }
        self.show(_USUAL)

    def fill(self, data: ProjectData) -> None:
        times, chosen = data.measurements.samples["time"], self._test_from()
        first, last = (QDate(moment.year, moment.month, moment.day) for moment in (times.min(), times.max()))
        self.test_from.setDateRange(first, last)
        self.test_from.setDate(QDate(chosen.year, chosen.month, chosen.day) if chosen else first)

    def _test_from(self) -> date | None:
        chosen = self.test_from.date()
        usual = chosen == self.test_from.minimumDate() or self.test_from.minimumDate().year() < 1800
        return None if usual else date(chosen.year(), chosen.month(), chosen.day())

    def settings(self) -> CompareSettings:
        models = self.models.ticked()
        if not models:
            raise InputError("No model is ticked. Tick at least one under Advanced.")
        return CompareSettings(
            models=() if len(models) == len(MODELS) else models, test_from=self._test_from(), tuning=self.tuning()
        )

    def show_settings(self, settings: CompareSettings) -> None:
        self.models.tick(settings.models or MODELS)
        day = settings.test_from
        self.test_from.setDate(QDate(day.year, day.month, day.day) if day else self.test_from.minimumDate())
        self.show(settings.tuning)
