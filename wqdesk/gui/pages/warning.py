"""Early warning: a trained classifier's calls on a new file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSlider

from wqdesk.analysis.classify import Classification
from wqdesk.analysis.screen import Screening, TrainedClassifier, screen
from wqdesk.data.project_data import ProjectData
from wqdesk.gui.pages.base import ResultPage
from wqdesk.gui.side_by_side import run_names
from wqdesk.gui.widgets import dialogs
from wqdesk.gui.widgets.basic import Choice, label, show_row
from wqdesk.importing.pipeline import Imported
from wqdesk.language import listed
from wqdesk.views.screen import threshold_words

if TYPE_CHECKING:
    from wqdesk.gui.window import Window

_STEPS = 1000


class WarningPage(ResultPage):
    kinds = (Screening,)

    def __init__(self, window: "Window") -> None:
        super().__init__(
            window, "Choose new samples…", "Call each sample of a file. The file is not added to the project's data."
        )
        self.classifier = self.form.add(
            "Classifier", Choice(), "The recommended model of this run, trained on all its samples."
        ).on_pick(self._usual_threshold)
        self.needs = self.form.put(label(muted=True))
        tip = "A sample is called polluted above this probability. Lower misses fewer, and raises more false alarms."
        self.slider = self.form.add("Threshold", QSlider(Qt.Orientation.Horizontal), tip)
        self.slider.setRange(1, _STEPS - 1)
        self.slider.setSingleStep(10)
        self.slider.setPageStep(50)
        self.consequence = self.form.put(label())
        self.threshold = 0.5
        self._settled = QTimer(self)
        self._settled.setSingleShot(True)
        self._settled.setInterval(200)
        self._settled.timeout.connect(self._call_again)
        self.slider.valueChanged.connect(self._slide)

    @property
    def trained(self) -> TrainedClassifier | None:
        return self.classifier.value and self.classifier.value.result.trained

    def enable_buttons(self) -> None:
        super().enable_buttons()
        self.primary.setEnabled(not self.session.runner.busy and self.trained is not None)

    def show_results(self, data_changed: bool) -> None:
        project, before = self.session.project, self.trained
        runs = project.runs_of(Classification)
        is_new = len(runs) > self.classifier.count()
        self.classifier.offer(run_names(project, runs))
        if is_new:
            self.classifier.choose(runs[-1])
        self.invitation = (
            "Drop a file of new samples here." if runs else "Train a classifier on the Compare classifiers tab first."
        )
        show_row(self.slider, bool(runs))
        if self.trained is not before:
            self._usual_threshold()
        super().show_results(data_changed)

    def _usual_threshold(self) -> None:
        trained = self.trained
        self.needs.setText(f"It needs {listed([known.name for known in trained.inputs], 12)}." if trained else "")
        self._show_threshold(trained.usual_threshold if trained else 0.5)

    def _show_threshold(self, threshold: float) -> None:
        self.threshold = threshold
        self.slider.blockSignals(True)
        self.slider.setValue(round(threshold * _STEPS))
        self.slider.blockSignals(False)
        self.consequence.setText(threshold_words(self.trained, threshold) if self.trained else "")

    def _slide(self, value: int) -> None:
        self._show_threshold(value / _STEPS)
        self._settled.start()

    def _is_of_this_classifier(self, result: object) -> bool:
        """By content, since a reopened project holds two copies."""
        trained = self.trained
        return isinstance(result, Screening) and trained is not None and result.trained.intercept == trained.intercept

    def present(self, result: Screening | None) -> None:
        super().present(result)
        if result and self._is_of_this_classifier(result):
            self._show_threshold(result.threshold)

    def _call_again(self) -> None:
        shown = self.run_on_show
        if shown and self.shown_runs() and self._is_of_this_classifier(shown.result):
            changed = replace(shown, result=msgspec.structs.replace(shown.result, threshold=self.threshold))
            self.session.update(runs=tuple(changed if run is shown else run for run in self.session.project.runs))

    def run(self) -> None:
        if self.trained and (paths := dialogs.choose_files(self, "Choose the new samples")):
            self.screen_files(paths)

    def screen_files(self, paths: Sequence[Path]) -> None:
        trained, threshold, data = self.trained, self.threshold, self.session.data

        def call(imported: Imported) -> None:
            assert trained is not None
            new = ProjectData(imported.files, tuple(edit for edit in data.edits if not edit.exclude), data.pairing)
            self.start(
                "Calling the samples",
                lambda progress: screen(trained, new.visits, listed([p.name for p in paths]), threshold),
            )

        if trained:
            self.main.files.read_with_dialog(paths, call)
