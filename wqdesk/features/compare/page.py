"""The Compare page."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTableView

from wqdesk.data.measurements import usual_parameter
from wqdesk.errors import InputError
from wqdesk.features.compare import score_views, series_views, views, words
from wqdesk.features.compare.analysis import compare, paper_protocol
from wqdesk.features.compare.model_choices import ModelChoices
from wqdesk.features.compare.results import CompareSettings, Comparison, SeriesComparison
from wqdesk.gui.pages.base import PageContext
from wqdesk.gui.pages.result_page import ResultPage
from wqdesk.gui.widgets.basic import CheckList, Choice, described
from wqdesk.gui.widgets.table_panel import TablePanel
from wqdesk.gui.widgets.view_tabs import Tab
from wqdesk.language import tr
from wqdesk.models.virtual_station.registry import MODELS
from wqdesk.runtime.progress import Progress

_SECONDS_BETWEEN_UPDATES = 0.3


class ComparePage(ResultPage):
    def __init__(self, context: PageContext) -> None:
        super().__init__(
            context, tr("Compare"), tr("Fit every model as if the station had closed, and score it on the later years.")
        )
        self.invitation = tr("Choose a station and a parameter, then press Compare.")
        add = self.form.add
        tip = tr("The station to treat as closed. With all, each is closed alone in turn.")
        self.station = add(tr("Station"), Choice(), tip).on_pick(self._offer_references)
        self.parameter = add(tr("Parameter"), Choice(), tr("The parameter to estimate there."))
        tip = tr("Tick stations to estimate from those alone. With none ticked, the three best correlated are used.")
        self.references = add(tr("References (optional)"), CheckList(7), tip)
        tip = tr(
            "The paper protocol sets the deep-ELM paper's six models, its 70/30 split, its whole grid and ten trials."
        )
        presets = Choice({False: tr("Recommended settings"), True: tr("Paper protocol")})
        self.preset = add(tr("Preset"), presets, tip).on_pick(self._apply_preset)
        self.choices = ModelChoices(self.form.fold(tr("Advanced")))

        self.comparison: Comparison | None = None
        self._so_far: Comparison | None = None
        """Set by the worker as models finish."""
        self._next_update, self._model = 0.0, ""
        tip = tr("The whole run, or one station and parameter.")
        self.series = described(Choice(), tr("Series"), tip).on_pick(self._show_series)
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
        stations, titles = measurements.stations, {known.name: known.title for known in measurements.parameters}
        self.station.offer({"": tr("All stations")} | {name: name for name in stations}, stations[0])
        self.parameter.offer({"": tr("All parameters")} | titles, usual_parameter(measurements))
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

    def settings(self) -> CompareSettings:
        stations, parameters = ((value,) if value else () for value in (self.station.value, self.parameter.value))
        return replace(
            self.choices.settings(), stations=stations, parameters=parameters, references=self.references.ticked()
        )

    def run_with(self, settings: CompareSettings) -> None:
        data = self.session.data

        def watch(so_far: Comparison | None) -> None:
            self._so_far = so_far

        def work(progress: Progress) -> Comparison:
            try:
                found = compare(data, settings, progress, watch)
            finally:
                watch(None)
            if not found.series:
                raise InputError(" ".join(views.answer(found)))
            return found

        self._next_update = 0.0
        self.start(work)

    def fail(self, message: str) -> None:
        self._back_to_runs()
        super().fail(message)

    def _show_progress(self) -> None:
        """Rows fill in as models finish."""
        so_far, seconds = self._so_far, self.session.runner.seconds
        if so_far and so_far is not self.comparison and so_far.series and seconds > self._next_update:
            self._next_update = seconds + _SECONDS_BETWEEN_UPDATES * (1 + len(so_far.series) / 10)
            self.run_on_show = None
            self.stale.say("")
            self.header_row.hide()
            self.present(so_far)

    def _back_to_runs(self) -> None:
        if self.comparison is not None and self.run_on_show is None:
            self.show_results(False)

    def present(self, result: Comparison | None) -> None:
        self.comparison = result
        several = result is not None and len(result.series) + len(result.skipped) > 1
        names = {index: words.name_of(series) for index, series in enumerate(result.series)} if result else {}
        self.series.offer({})
        self.series.offer({None: tr("Overview of all")} | names if several else names)
        self.series.setVisible(several)
        self._show_series()

    def _current(self) -> SeriesComparison | None:
        if self.comparison is None or self.series.value is None:
            return None
        return self.comparison.series[self.series.value]

    def _show_series(self) -> None:
        comparison, series = self.comparison, self._current()
        self.ranking.setVisible(series is not None)
        if comparison is None:
            self.say([])
            self.name_suspects(())
            self.tabs.offer([], self.invitation)
        elif series is None:
            self._show_overview(comparison)
        else:
            self._show_ranking(comparison, series)

    def _show_overview(self, comparison: Comparison) -> None:
        self.say([*views.answer(comparison), tr("Pick a series above to see its charts.")])
        self.name_suspects(comparison.suspects)
        self.tabs.offer(
            [
                Tab("recommendations", tr("Recommendations"), lambda: views.recommendations_view(comparison)),
                Tab("models", tr("All models"), lambda: views.all_models_view(comparison)),
                Tab(
                    "trial_means",
                    tr("Trial means"),
                    lambda: views.of_every_series(comparison, score_views.trial_means_view),
                ),
                Tab("references", tr("References"), lambda: views.references_view(comparison)),
                Tab("skipped", tr("Not judged"), lambda: views.skipped_view(comparison)),
            ]
        )

    def _show_ranking(self, comparison: Comparison, series: SeriesComparison) -> None:
        conclusion = words.conclusion(series) or [tr("Comparing models for {series}…", series=words.name_of(series))]
        self.say([*conclusion, *words.why_recommended(series)])
        self.name_suspects(views.only_series(comparison, series).suspects)
        self._model = ""
        note = tr("Ranked on the test period. Select a row to chart it.")
        self.ranking.show_view(replace(score_views.models_view(series, comparison.unavailable), note=note))
        if series.recommended:
            row = [result.model for result in series.models].index(series.recommended)
            self.ranking.select_row(row)
            self._pick_model(row)
        else:
            self.tabs.offer([])

    def _pick_model(self, row: int) -> None:
        comparison, series = self.comparison, self._current()
        if comparison is None or series is None or row >= len(series.models) or series.models[row].model == self._model:
            return
        model = self._model = series.models[row].model
        fitted = {result.model for result in series.models}
        names = list(dict.fromkeys([model, *(name for name in ("elm-cdae", *MODELS) if name in fitted)]))
        self.tabs.offer(
            [
                Tab(
                    "predictions",
                    tr("Over time"),
                    lambda: replace(series_views.predictions_view(series, [model]), note=""),
                ),
                Tab("errors", tr("Scatter and errors"), lambda: series_views.errors_view(series, model)),
                Tab("explanation", tr("Explanation"), lambda: views.explanation_view(series)),
                Tab("trials", tr("Trials"), lambda: score_views.trials_view(series)),
                Tab("trial_means", tr("Trial means"), lambda: score_views.trial_means_view(series)),
                Tab("tuning", tr("Tuning"), lambda: series_views.tuning_view(series, names)),
                Tab(
                    "variogram",
                    tr("Variogram"),
                    lambda: series_views.variogram_view(series, names, comparison.distance_kind),
                ),
                Tab(
                    "references", tr("References"), lambda: views.references_view(views.only_series(comparison, series))
                ),
            ]
        )
