"""Comparing pollution classifiers."""

from dataclasses import replace
from typing import TYPE_CHECKING

from wqdesk.analysis.classify import Classification, classify
from wqdesk.analysis.labels import SPLITS, ClassifySettings, label_columns
from wqdesk.gui.pages.base import ResultPage
from wqdesk.gui.pages.grade import GradePage
from wqdesk.gui.pages.model_choices import TuningChoices
from wqdesk.gui.runner import Runner
from wqdesk.gui.widgets.basic import CheckList, Choice, button, show_row
from wqdesk.models.classifier.registry import CLASSIFIERS

if TYPE_CHECKING:
    from wqdesk.gui.window import Window

_FIELD_READINGS = {"temperature", "ph", "oxygen", "oxygen-saturation", "conductivity", "turbidity", "salinity"}
_BY_STANDARD = {"": "The standard on the Grade tab"}
_MOST_LABEL_VALUES = 30


class ClassifyPage(ResultPage):
    kinds = (Classification,)
    invitation = (
        "Choose where the labels come from and which readings to predict them from, then press Compare classifiers."
    )

    def __init__(self, window: "Window", grading: GradePage) -> None:
        super().__init__(
            window, "Compare classifiers", "Train each classifier, and score it on samples that it has not seen."
        )
        self.grading, self._loader = grading, Runner(self)
        self.columns: dict[str, list[str]] = {}
        add = self.form.add
        self.label = add(
            "Labels come from", Choice(_BY_STANDARD), "A column of the data, or a standard's rule."
        ).on_pick(self._offer_values)
        self.positive = add(
            "Values that mean polluted", CheckList(4), "Tick each value of the column that counts as polluted."
        )
        self.inputs = add("Inputs", CheckList(9), "The readings that the classifier may use.")
        tip = "Tick only what a probe reads on site, to predict the laboratory's verdict from it."
        self.form.put(button("Field readings only", self.tick_field_readings, tip))
        tip = "Samples from one station are near copies, so a random split flatters a classifier."
        self.split = add("Validation", Choice({key: words.capitalize() for key, words in SPLITS.items()}), tip)
        more = self.form.fold("Advanced")
        self.models = more.add("Classifiers", CheckList(5), "The classifiers to train and compare.")
        self.models.offer(
            {n: c.title for n, c in CLASSIFIERS.items()}, True, {n: c.about for n, c in CLASSIFIERS.items()}
        )
        tip = "The literal recipe leaves skewed inputs as they are, always cuts at 85% and does not weigh the classes."
        self.recipe = more.add("Recipe", Choice({"default": "Recommended", "paper": "The paper's, literally"}), tip)
        options = {extra: f"√(inputs + 1) + {extra}" for extra in range(1, 11)}
        self.nodes = more.add(
            "Hidden nodes", Choice({None: "Found by trial", **options}), "The size of the network's hidden layer."
        )
        self.nodes.choose(4)
        self.tuning = TuningChoices(more)

    def fill_choices(self) -> None:
        data = self.session.data
        self._offer_values()
        self._loader.start(lambda progress: label_columns(data.visits), self._offer_labels, self.fail)

    def _offer_labels(self, columns: dict[str, list[str]]) -> None:
        self.columns = {name: values for name, values in columns.items() if 1 < len(values) <= _MOST_LABEL_VALUES}
        self.label.offer(_BY_STANDARD | {name: f"The column “{name}”" for name in self.columns})
        self._offer_values()

    def _offer_values(self) -> None:
        self.positive.offer({value: value for value in self.columns.get(self.label.value, [])})
        show_row(self.positive, bool(self.label.value))
        parameters = self.session.data.measurements.parameters
        self.inputs.offer(
            {known.name: known.title for known in parameters if known.name != self.label.value}, ticked=True
        )

    def recall(self, result: Classification) -> None:
        settings = result.settings
        if settings.label:  # the columns may not have been listed yet
            self._offer_labels({settings.label: [*settings.positive, ""]} | self.columns)
        self.label.choose(settings.label)
        self._offer_values()
        self.positive.tick(settings.positive)
        self.inputs.tick(result.indicators)
        self.models.tick(settings.models or CLASSIFIERS)
        for choice, value in (
            (self.split, settings.split),
            (self.recipe, settings.recipe),
            (self.nodes, settings.extra_nodes),
        ):
            choice.choose(value)
        self.tuning.show(settings.tuning)

    def tick_field_readings(self) -> None:
        self.inputs.tick(
            known.name for known in self.session.data.measurements.parameters if known.kind in _FIELD_READINGS
        )

    def run(self) -> None:
        inputs, models, column = self.inputs.ticked(), self.models.ticked(), self.label.value
        if not (inputs and models and (self.positive.ticked() or not column)):
            lacking = "input" if not inputs else "classifier" if not models else "value that means polluted"
            self.fail(f"Tick at least one {lacking}.")
            return
        settings = ClassifySettings(
            column,
            self.positive.ticked(),
            None,
            () if len(inputs) == self.inputs.count() else inputs,
            models,
            self.recipe.value,
            self.split.value,
            self.nodes.value,
            self.tuning.tuning(),
        )
        data, grading = self.session.data, self.grading.settings()
        self.start(
            "Training classifiers",
            lambda progress: classify(
                data.visits, settings if column else replace(settings, grading=grading()), progress
            ),
        )
