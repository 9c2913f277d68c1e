"""Compare: which model would best stand in for a station?"""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTableView

from wqdesk.analysis.compare import compare, paper_protocol
from wqdesk.analysis.comparison import CompareSettings, Comparison, SeriesComparison
from wqdesk.data.measurements import usual_parameter
from wqdesk.errors import InputError
from wqdesk.gui.pages.base import ResultPage
from wqdesk.gui.pages.model_choices import ModelChoices
from wqdesk.gui.widgets.basic import CheckList, Choice, described
from wqdesk.gui.widgets.table_panel import TablePanel
from wqdesk.models.virtual_station.registry import MODELS
from wqdesk.presentation.views import View
from wqdesk.views import compare as views
from wqdesk.views import compare_series as one
from wqdesk.views import compare_words as words

if TYPE_CHECKING:
    from wqdesk.gui.window import Window

_SECONDS_BETWEEN_UPDATES = 0.3


class ComparePage(ResultPage):
    kinds = (Comparison,)
    invitation = "Choose a station and a parameter, then press Compare."

    def __init__(self, window: "Window") -> None:
        super().__init__(
            window, "Compare", "Fit every model as if the station had closed, and score it on the later years."
        )
        add = self.form.add
        self.station = add(
            "Station", Choice(), "The station to treat as closed. With all, each is closed alone in turn."
        ).on_pick(self._offer_references)
        self.parameter = add("Parameter", Choice(), "The parameter to estimate there.")
        tip = "Tick stations to estimate from those alone. With none ticked, the three best correlated are used."
        self.references = add("References (optional)", CheckList(7), tip)
        tip = "The paper protocol sets the deep-ELM paper's six models, its 70/30 split, its whole grid and ten trials."
        self.preset = add("Preset", Choice({False: "Recommended settings", True: "Paper protocol"}), tip).on_pick(
            self._apply_preset
        )
        self.choices = ModelChoices(self.form.fold("Advanced"))

        self.comparison: Comparison | None = None
        self._live: list[Comparison] = []
        self._next_update, self._model = 0.0, ""
        self.series = described(Choice(), "Series", "The whole run, or one station and parameter.").on_pick(
            self._show_series
        )
        self.series.setMinimumContentsLength(24)
        self.header.insertWidget(1, self.series)
        self.ranking = TablePanel()
        self.ranking.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.ranking.picked.connect(self._pick_model)
        splitter = QSplitter(Qt.Orientation.Vertical)
        splitter.setChildrenCollapsible(False)
        self.right.addWidget(splitter, 1)
        splitter.addWidget(self.ranking)
        splitter.addWidget(self.tabs)
        splitter.setSizes([2000, 3300])
        self.session.runner.ticked.connect(self._show_progress)
        self.session.runner.cancelled.connect(self._back_to_runs)

    def fill_choices(self) -> None:
        measurements = self.session.data.measurements
        stations, parameters = measurements.stations, measurements.parameters
        self.station.offer({"": "All stations"} | {name: name for name in stations}, stations[0])
        self.parameter.offer(
            {"": "All parameters"} | {known.name: known.title for known in parameters}, usual_parameter(measurements)
        )
        self.choices.fill(self.session.data)
        self._offer_references()

    def recall(self, result: Comparison) -> None:
        settings = result.settings
        self.station.choose(next(iter(settings.stations), ""))
        self.parameter.choose(next(iter(settings.parameters), ""))
        self._offer_references()
        self.references.tick(settings.references)
        self.preset.choose(settings == paper_protocol(settings))
        self.choices.show_settings(settings)

    def _offer_references(self) -> None:
        self.references.offer(
            {name: name for name in self.session.data.measurements.stations if name != self.station.value}
        )

    def _apply_preset(self) -> None:
        settings = CompareSettings()
        self.choices.show_settings(paper_protocol(settings) if self.preset.value else settings)

    def run(self) -> None:
        try:
            settings = self.choices.settings()
        except InputError as error:
            self.fail(str(error))
            return
        stations, parameters = ((value,) if value else () for value in (self.station.value, self.parameter.value))
        settings = replace(settings, stations=stations, parameters=parameters, references=self.references.ticked())
        data, live = self.session.data, list[Comparison]()

        def work(progress: Any) -> Comparison:
            found = compare(data, settings, progress, lambda so_far: live.__setitem__(slice(None), [so_far]))
            live.clear()
            if not found.series:
                raise InputError(" ".join(views.answer(found)))
            return found

        if not self.session.runner.busy:
            self._live, self._next_update = live, 0.0
        self.start("Comparing", work)

    def fail(self, message: str) -> None:
        self._back_to_runs()
        super().fail(message)

    def _show_progress(self) -> None:
        """Rows fill in as models finish."""
        latest = self._live[-1:]
        if (
            latest
            and latest[0] is not self.comparison
            and latest[0].series
            and self.session.runner.seconds > self._next_update
        ):
            self._next_update = self.session.runner.seconds + _SECONDS_BETWEEN_UPDATES * (
                1 + len(latest[0].series) / 10
            )
            self.run_on_show = None
            self.stale.say("")
            self.header_row.hide()
            self.present(latest[0])

    def _back_to_runs(self) -> None:
        self._live = []
        if self.comparison is not None and self.run_on_show is None:
            self.show_results(False)

    def present(self, result: Any) -> None:
        self.comparison = result
        several = result is not None and len(result.series) + len(result.skipped) > 1
        names = {index: words.name_of(series) for index, series in enumerate(result.series)} if result else {}
        self.series.offer({})
        self.series.offer({None: "Overview of all"} | names if several else names)
        self.series.setVisible(several)
        self._show_series()

    def _current(self) -> SeriesComparison | None:
        return (
            None if self.comparison is None or self.series.value is None else self.comparison.series[self.series.value]
        )

    def _show_series(self) -> None:
        comparison, series = self.comparison, self._current()
        self.ranking.setVisible(series is not None)
        if comparison is None:
            self.say([])
            self.tabs.offer({}, self.invitation)
        elif series is None:
            self.say([*views.answer(comparison), "Pick a series above to see its charts."])
            self.tabs.offer(
                {
                    "Recommendations": lambda: views.recommendations_view(comparison),
                    "All models": lambda: views.all_models_view(comparison),
                    "Trial means": lambda: views.of_every_series(comparison, one.trial_means_view),
                    "References": lambda: views.references_view(comparison),
                    "Not judged": lambda: views.skipped_view(comparison),
                }
            )
        else:
            self.say(
                [
                    words.conclusion(series) or f"Comparing models for {words.name_of(series)}…",
                    words.why_recommended(series),
                ]
            )
            self._model = ""
            self.ranking.show_view(
                replace(
                    one.models_view(series, comparison.unavailable),
                    note="Ranked on the test period. Select a row to chart it.",
                )
            )
            names = [result.model for result in series.models]
            if series.recommended:
                self.ranking.select_row(names.index(series.recommended))
                self._pick_model(names.index(series.recommended))
            else:
                self.tabs.offer({})

    def _pick_model(self, row: int) -> None:
        comparison, series = self.comparison, self._current()
        if comparison is None or series is None or row >= len(series.models) or series.models[row].model == self._model:
            return
        model = self._model = series.models[row].model
        fitted = {result.model for result in series.models}
        names = list(dict.fromkeys([model, *(name for name in ("elm-cdae", *MODELS) if name in fitted)]))
        builders: dict[str, Callable[[], View]] = {
            "Over time": lambda: replace(one.predictions_view(series, [model]), note=""),
            "Scatter and errors": lambda: one.errors_view(series, model),
            "Explanation": lambda: views.explanation_view(series),
            "Trials": lambda: one.trials_view(series),
            "Trial means": lambda: one.trial_means_view(series),
            "Tuning": lambda: one.tuning_view(series, names),
            "Variogram": lambda: one.variogram_view(series, names, comparison.distance_kind),
            "References": lambda: views.references_view(Comparison(comparison.settings, (series,))),
        }
        self.tabs.offer(builders)
