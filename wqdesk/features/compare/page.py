"""The Compare page."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from wqdesk.analyses.comparison import evidence_views, score_views, series_views
from wqdesk.analyses.comparison.analysis import compare, paper_protocol
from wqdesk.analyses.comparison.results import CompareSettings, Comparison, SeriesComparison
from wqdesk.analyses.comparison.words import model_title
from wqdesk.data.gauged import sample_counts, visited_samples
from wqdesk.data.measurements import Measurements, usual_parameter
from wqdesk.data.names import station_name
from wqdesk.data.project_data import ProjectData
from wqdesk.errors import InputError
from wqdesk.features.compare import views
from wqdesk.gui.pages.base import PageContext
from wqdesk.gui.pages.model_choices import ModelChoices
from wqdesk.gui.pages.result_page import ResultPage
from wqdesk.gui.panels.view_tabs import Tab
from wqdesk.gui.widgets.basic import Choice, across, described, holding, label, link, show_row
from wqdesk.gui.widgets.choices import TickList
from wqdesk.language import paragraph, tr
from wqdesk.models.virtual_station.registry import MODELS
from wqdesk.presentation.views import View
from wqdesk.project.run import Run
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
        self.references = add(tr("References"), TickList(tr("The best three")), tip)
        advanced = self.form.fold(tr("Advanced"), tr("The models, their settings, and the paper's protocol."))
        tip = tr(
            "The paper protocol sets the deep-ELM paper's six models, its 70/30 split, its whole grid and ten trials."
        )
        presets = Choice({False: tr("Recommended settings"), True: tr("Paper protocol")})
        self.preset = advanced.add(tr("Preset"), presets, tip).on_pick(self._apply_preset)
        self.choices = ModelChoices(advanced)

        self.comparison: Comparison | None = None
        self._so_far: Comparison | None = None
        """Set by the worker as models finish."""
        self._next_update = 0.0
        self.overview_link = link(tr("Back to all series"), lambda: self.show_series(None))
        self.charted = described(
            TickList(), tr("On the chart"), tr("Tick models, or click their bars, to overlay them.")
        )
        self.charted.changed.connect(self._draw_series)
        self.headline.actions_row.addWidget(self.overview_link)
        caption = label(tr("On the chart"), muted=True, wrap=False)
        self.headline.actions_row.addWidget(holding(across(caption, self.charted)))
        self.series: SeriesComparison | None = None
        """The one on show, or None for the overview of several."""
        self.body.lead.picked.connect(self._point_picked)
        self.body.lead.cell_picked.connect(self._cell_picked)
        self.session.runner.ticked.connect(self._show_progress)
        self.session.runner.cancelled.connect(self._back_to_runs)

    def fill_choices(self) -> None:
        measurements = self.session.data.measurements
        stations, titles = measurements.stations, {known.name: known.title for known in measurements.parameters}
        self.station.offer(
            {"": tr("All stations")} | {code: station_name(code) for code in stations},
            _well_sampled_station(measurements),
        )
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
            {code: station_name(code) for code in self.session.data.measurements.stations if code != self.station.value}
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
                raise InputError(paragraph([*views.answer(found)[:1], *_shorter_period_hint(data)]))
            return found

        self._next_update = 0.0
        self.start(work)

    def fail(self, message: str) -> None:
        self._back_to_runs()
        super().fail(message)

    def _show_progress(self) -> None:
        """The ranking fills in as models finish."""
        so_far, seconds = self._so_far, self.session.runner.seconds
        if so_far and so_far is not self.comparison and so_far.series and seconds > self._next_update:
            self._next_update = seconds + _SECONDS_BETWEEN_UPDATES * (1 + len(so_far.series) / 10)
            self.run_on_show = None
            self.stale.say("")
            self.show_run_controls(False)
            self.present(so_far)

    def _back_to_runs(self) -> None:
        if self.comparison is not None and self.run_on_show is None:
            self.show_results(False)

    def present(self, result: Comparison | None) -> None:
        self.comparison = result
        self.show_series(result.series[0] if result and not result.is_of_several else None)

    def show_series(self, series: SeriesComparison | None) -> None:
        comparison, self.series = self.comparison, series
        self.overview_link.setVisible(bool(comparison and series and comparison.is_of_several))
        show_row(self.charted, bool(series and series.models))
        if comparison is None:
            super().present(None)
        elif series is None:
            self.show_when_ready(partial(views.overview_section, comparison), _overview_tabs(comparison))
        else:
            self.charted.offer({result.model: model_title(result.model) for result in series.models})
            self.charted.tick([series.recommended])
            self._draw_series()

    def shown_runs(self) -> list[Run]:
        """The run on show, with the models that are on the chart."""
        charted = self.charted.ticked() if self.series else ()
        return [replace(run, result=replace(run.result, charted=charted)) for run in super().shown_runs()]

    def _draw_series(self) -> None:
        if self.comparison and self.series:
            comparison, charted = views.only_series(self.comparison, self.series), self.charted.ticked()
            self.show_when_ready(partial(views.series_section, comparison, charted), _series_tabs(comparison, charted))

    def _point_picked(self, key: str, row: int) -> None:
        """A click on a model's bar puts it on the chart, or takes it off. One on a measurement leads to its cell."""
        series, pictures = self.series, self.body.lead.pictures_with(key)
        if series is None or pictures is None:
            return
        if key == "ranking" and row < len(series.models):
            self.charted.tick(set(self.charted.ticked()) ^ {series.models[row].model})
            self._draw_series()
        elif key == "predictions" and series_views.is_measured(pictures.view, row):
            self.show_source(series.station, series.parameter.name, pictures.view["date"].values[row])

    def _cell_picked(self, key: str, row: int, column: int) -> None:
        at = self.body.series_at(key, row, column)
        if self.comparison and at is not None and at < len(self.comparison.series):
            self.show_series(self.comparison.series[at])
        else:
            self.body.unfold("skipped")


def _shorter_period_hint(data: ProjectData) -> list[str]:
    """Where stations were visited many times in each of a few periods."""
    if sample_counts(data.measurements).mean() < 2 * len(data.panel.steps):
        return []
    return [tr("Stations have several samples in each period: try a shorter period on the Data page.")]


def _overview_tabs(comparison: Comparison) -> list[Tab]:
    def of_all(build: Callable[[SeriesComparison], View]) -> Callable[[], View]:
        return partial(evidence_views.of_every_series, comparison, build)

    models = tr("Models")
    return [
        Tab("recommendations", tr("Recommendations"), lambda: views.recommendations_view(comparison)),
        Tab("models", tr("All models"), lambda: evidence_views.all_models_view(comparison), models),
        Tab("inputs", tr("Inputs"), of_all(score_views.inputs_view), models),
        Tab("references", tr("References"), lambda: views.references_view(comparison), models),
        Tab("trial_means", tr("Trial means"), of_all(score_views.trial_means_view)),
        Tab("skipped", tr("Not judged"), lambda: views.skipped_view(comparison)),
    ]


def _series_tabs(comparison: Comparison, charted: tuple[str, ...]) -> list[Tab]:
    """The charts of single models are of the best one ticked."""
    (series,) = comparison.series
    fitted = [result.model for result in series.models]
    names = list(dict.fromkeys([*charted, *(name for name in ("elm-cdae", *MODELS) if name in fitted)]))
    scores = Tab("models", tr("Scores"), lambda: score_views.models_view(series, comparison.unavailable), tr("Models"))
    if not names:
        return [scores]
    kind, trials = comparison.distance_kind, tr("Trials and tuning")
    return [
        scores,
        Tab("inputs", tr("Inputs"), lambda: score_views.inputs_view(series), scores.topic),
        Tab("references", tr("References"), lambda: views.references_view(comparison), scores.topic),
        Tab("predictions", tr("Whole record"), lambda: series_views.predictions_view(series, charted)),
        Tab("errors", tr("Scatter and errors"), lambda: series_views.errors_view(series, names[0])),
        Tab("trials", tr("Trials"), lambda: score_views.trials_view(series), trials),
        Tab("trial_means", tr("Trial means"), lambda: score_views.trial_means_view(series), trials),
        Tab("tuning", tr("Tuning"), lambda: series_views.tuning_view(series, names), trials),
        Tab("variogram", tr("Variogram"), lambda: series_views.variogram_view(series, names, kind), trials),
    ]


def _well_sampled_station(measurements: Measurements) -> str:
    """The first with half as many samples as any other. One with a few could not be judged."""
    counts = visited_samples(measurements)["station"].value_counts(sort=False)
    return str((2 * counts >= counts.max()).idxmax())
