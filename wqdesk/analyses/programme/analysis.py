"""Cheaper programmes side by side: each chosen on the training years, replayed on the test years, and then set anew
from the whole record for the coming year."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from wqdesk.analyses.closure.analysis import judge_closure
from wqdesk.analyses.closure.results import ClosureSettings, Stop, Verdict
from wqdesk.analyses.comparison.results import CompareSettings
from wqdesk.analyses.programme import reasons
from wqdesk.analyses.programme.budget import budget_text, money
from wqdesk.analyses.programme.described import assumptions_of, quiet_series
from wqdesk.analyses.programme.options import Planner, exact_share
from wqdesk.analyses.programme.practice import by_month, practice_of, sampled_parameters
from wqdesk.analyses.programme.recommend import recommend
from wqdesk.analyses.programme.replay import LEAST_TRAINING_MONTHS, Replay, first_test_day
from wqdesk.analyses.programme.results import (
    CLOSE,
    LEAST_BUDGET,
    LESS_OFTEN,
    OWN,
    ROUNDS,
    SAVINGS,
    TODAY,
    CurvePoint,
    Option,
    Programme,
    ProgrammeSettings,
)
from wqdesk.analyses.programme.trends import TrendPower
from wqdesk.data.measurements import visited_samples
from wqdesk.data.named_suspects import suspects_in
from wqdesk.data.panel import Panel
from wqdesk.data.project_data import ProjectData
from wqdesk.engine.filling.fill import fill
from wqdesk.engine.filling.pulse import Pulse, Pulsing
from wqdesk.engine.filling.record import MONTHS, Status
from wqdesk.engine.programme.calendars import Visit, affordable
from wqdesk.engine.programme.design import least_cost
from wqdesk.errors import InputError
from wqdesk.language import Reason, tr
from wqdesk.models.programme_record import panel_to_fill, record_of
from wqdesk.models.virtual_station.registry import DEFAULT
from wqdesk.runtime.progress import Progress, no_progress, part_of
from wqdesk.runtime.workers import WorkerPool

_REGULAR = 0.8
"""The share of today's calendar that the test years of a regular programme have results for."""
_MOST_JUDGED_UNASKED = 300
"""Closed series. The verdicts of more would take longer than all the options, which do not depend on them."""


def design_programme(data: ProjectData, settings: ProgrammeSettings, progress: Progress = no_progress) -> Programme:
    with WorkerPool(processes=True) as pool:
        designer = ProgrammeDesigner(data, settings, lambda done: progress(0.4 * done), pool)
        return designer.programme(settings, lambda done: progress(0.4 + 0.6 * done), pool)


def _while_sampled(panel: Panel, sampled: np.ndarray) -> Panel:
    """Context alone makes no visit."""
    rows = np.flatnonzero(~np.isnan(panel.values[:, :, sampled]).all(axis=(1, 2)))
    return panel.rows(slice(rows[0], rows[-1] + 1))


def _better_than_today(options: list[Option]) -> list[Reason]:
    today = options[0]
    moved = [one for one in options if (one.calendar > today.calendar).any()]
    return [reasons.BETTER_THAN_TODAY] if any(one.expected_error < today.expected_error for one in moved) else []


class ProgrammeDesigner:
    """All that does not depend on the budget. A page keeps one, so that trying another budget or calendar is quick."""

    def __init__(self, data: ProjectData, settings: ProgrammeSettings, progress: Progress, pool: WorkerPool) -> None:
        progress(0)
        self.data = data = by_month(data)
        self._made_for = test_from, fewer_analyses = settings.test_from, settings.fewer_analyses
        sampled = sampled_parameters(data)
        panel = _while_sampled(panel_to_fill(data), sampled)
        progress(0)
        record = record_of(panel)
        visits = (~np.isnan(panel.values[:, :, sampled])).any(axis=2).sum(axis=0)
        if len(record.dates) < MONTHS or visits.max() < 2:
            raise InputError(
                tr(
                    "A programme needs twelve months of record, with repeated visits, to show what a year costs "
                    "today. Add earlier data, or widen the scope."
                )
            )
        self.practice = practice = practice_of(data, record)
        if not practice.judged.any():
            raise InputError(tr("No series that is still sampled counts in verdicts. See “In verdicts” in the set-up."))
        if not practice.stakes.weights.any():
            raise InputError(tr("Every weight in the set-up is zero, so no calendar is better than another."))
        filled = fill(record, part_of(progress, 0, 2), pool=pool)
        self._is_large = len(filled.groups) > 1
        self._statuses, self._months = filled.statuses, len(record.dates)
        self._coming = Planner(filled, practice, fewer_analyses)
        del filled
        self._trends = TrendPower(record, practice)
        self._points: tuple[CurvePoint, ...] | None = None
        progress(1 / 2)

        self._replay: tuple[Replay, Planner] | None = None
        self._test_from = first_test_day(record, test_from)
        if self._test_from:
            replay = Replay(data, panel, practice, self._test_from)
            progress(1 / 2)
            if replay.years:
                self._replay = replay, replay.learn(fewer_analyses, part_of(progress, 1, 2), pool)
        if test_from and not self._replay:
            raise InputError(
                tr(
                    "A replay from {year} needs two years of results before it, and a whole year from then on. "
                    "Choose another year.",
                    year=test_from.year,
                )
            )

        self._quiet = quiet_series(record, practice, self._coming.quiet, self._replay and self._replay[0])

    def serves(self, settings: ProgrammeSettings) -> bool:
        return self._made_for == (settings.test_from, settings.fewer_analyses)

    def programme(
        self,
        settings: ProgrammeSettings,
        progress: Progress,
        pool: WorkerPool,
        watch: Callable[[Programme], None] | None = None,
    ) -> Programme:
        """`watch` is shown the options as soon as they have their calendars, before any is replayed."""
        settings, share = self._checked(settings)
        pool = pool if self._is_large else WorkerPool(1)  # a small network is done before a helper has started
        pulse = Pulsing(progress).pulse
        keys = self._savings if share < 1 or self._coming.yearly.any() else []
        coming = self._calendars(self._coming, keys, share, part_of(progress, 0, 5), pool)
        options = [self._option(TODAY, self.practice.calendar, pulse)]
        options += [self._option(key, one, pulse) for key, one in coming.items() if isinstance(one, np.ndarray)]
        if len(options) == 1 and share < 1:
            raise InputError(tr("{share:.0%} of today's cost does not pay for one sample. Raise it.", share=share))
        unavailable = {key: why for key, why in coming.items() if isinstance(why, Reason)}
        found = self._described(settings, options, unavailable)
        if watch:
            watch(replace(found, settings=replace(settings, option=recommend(self._eligible(options), 0)[0])))

        tested: dict[str, np.ndarray | Reason | None] = {TODAY: None}
        if self._replay:
            offered = [option.key for option in options[1:]]
            tested |= self._calendars(self._replay[1], offered, share, part_of(progress, 1, 5), pool)
        if settings.own:
            tested[OWN] = own = self._own_calendar(settings)
            options.append(self._option(OWN, own, pulse))
        for index, option in enumerate(options if self._replay else ()):
            if self._replay and not isinstance(calendar := tested[option.key], Reason):
                part = part_of(part_of(progress, 2, 5), index, len(options))
                options[index] = replace(option, scores=self._replay[0].scores(calendar, part, pool))
        months = len(self._replay[0].training.dates) if self._replay else 0
        recommended, doubts = recommend(self._eligible(options), months)
        found = replace(
            found,
            options=tuple(options),
            recommended=recommended,
            curve=self._curve(part_of(progress, 3, 5), pool),
            notes=(*self._notes(options[0]), *doubts, *_better_than_today(options), *self.practice.notes),
            suspects=suspects_in(self.data, zip(*np.nonzero(self.practice.judged), strict=True)),
        )
        return self._with_evidence(found, part_of(progress, 4, 5))

    def _eligible(self, options: list[Option]) -> list[Option]:
        """Today's, and the savings that leave every station its class. If none does, all of them."""
        savings = [option for option in options[1:] if option.key != OWN]
        for rules in self.practice.rules_for_classes, self.practice.rules:
            if keeping := [option for option in savings if not rules.broken_by(option.calendar).any()]:
                return [options[0], *keeping]
        return [options[0], *savings]

    @property
    def _savings(self) -> list[str]:
        """The keys of the options that make sense here."""
        rounds = len(self.practice.round_names)
        return [key for key in SAVINGS if key != ROUNDS or 1 < rounds < self.practice.calendar.any(axis=1).sum()]

    @staticmethod
    def _calendars(
        planner: Planner, keys: list[str], share: float, progress: Progress, pool: WorkerPool
    ) -> dict[str, np.ndarray | Reason]:
        slowest_first = keys[::-1]
        found = pool.run([partial(planner.calendar, key, share) for key in slowest_first], progress)
        for key, calendar in zip(slowest_first, found, strict=True):
            planner.remember(key, share, calendar)
        return dict(zip(keys, found[::-1], strict=True))

    def _described(
        self, settings: ProgrammeSettings, options: list[Option], unavailable: dict[str, Reason]
    ) -> Programme:
        """The options with all that is known before a replay."""
        practice, panel, typical = self.practice, self.data.panel, self.practice.typical_parameter
        limited = sorted({parameter for _, parameter in practice.stakes.limited})
        return Programme(
            settings,
            panel.stations,
            panel.parameters,
            practice.needed,
            practice.cost,
            practice.has_costs,
            practice.day_cost,
            bool(limited),
            tuple(options),
            "",
            self._points or (),
            unavailable,
            typical_parameter=None if typical is None else panel.parameters[typical],
            only_seasonal=practice.only_seasonal,
            rounds=practice.costs.rounds,
            round_names=practice.round_names,
            limited=tuple(panel.parameters[at].name for at in limited),
            quiet=self._quiet,
            assumptions=assumptions_of(self.data, practice),
            rivers=tuple(self.data.stations[code].river for code in panel.stations),
            last_visit=visited_samples(self.data.measurements)["time"].max().date(),
            due=practice.due,
            visits_a_month=practice.visits_a_month,
        )

    def preview(self, shown: Programme, settings: ProgrammeSettings, progress: Progress = no_progress) -> Programme:
        """The quick answer to a slider or a click. A new calendar stands alone beside today's, with no replay."""
        settings, share = self._checked(settings)
        key = settings.option or shown.recommended
        options, pulse = [replace(shown.today, scores=None)], Pulsing(progress).pulse
        if key == OWN:
            options.append(self._option(OWN, self._own_calendar(settings), pulse))
        elif share == exact_share(shown.settings.budget) and shown.option(key):
            return replace(shown, settings=settings, closure=())
        elif share < 1:
            for wanted in filter(self._savings.__contains__, [key, *reversed(SAVINGS)]):
                calendar = self._coming.quick_calendar(wanted, share, pulse)
                if isinstance(calendar, np.ndarray):
                    options.append(self._option(wanted, calendar, pulse))
                    break
        settings = replace(settings, option=options[-1].key)
        return replace(shown, settings=settings, options=tuple(options), recommended="", unavailable={}, closure=())

    def _checked(self, settings: ProgrammeSettings) -> tuple[ProgrammeSettings, float]:
        """The settings with an amount of money as a share, and that share. It must pay for what the rules demand."""
        practice = self.practice
        if settings.amount is not None:
            if not practice.has_costs:
                raise InputError(
                    tr("A budget in money needs costs in the set-up. Or give a share of today's cost, as 50%.")
                )
            if settings.amount < LEAST_BUDGET * practice.cost:
                raise InputError(
                    tr(
                        "{amount} is under a twentieth of today's cost, {today}. For a share, write it as 50%.",
                        amount=f"{settings.amount:g}" if settings.amount < 1 else budget_text(settings),
                        today=money(practice.cost, settings.currency),
                    )
                )
            settings = replace(settings, budget=min(settings.amount / practice.cost, 1))
        share = settings.budget if settings.amount is not None else exact_share(settings.budget)
        least = least_cost(self._coming.costs, practice.rules.without_quarters())
        if share < 1 and not affordable(least, self._coming.budget(share)):
            needed = share + (least - self._coming.budget(share)) / practice.cost
            if practice.by_standard.any():
                raise InputError(
                    tr(
                        "The samples that the standard needs for a class cost {least:.1%} of today's programme. Raise "
                        "the budget, or type Least visits for the stations that need no class.",
                        least=needed,
                    )
                )
            raise InputError(
                tr(
                    "The stations' rules alone cost {least:.1%} of today's programme. Raise the budget, or make the "
                    "rules less strict.",
                    least=needed,
                )
            )
        return settings, share

    def _own_calendar(self, settings: ProgrammeSettings) -> np.ndarray:
        return np.array([settings.own.get(code, (Visit.NONE,) * MONTHS) for code in self.data.panel.stations], int)

    def _option(self, key: str, calendar: np.ndarray, pulse: Pulse) -> Option:
        practice, stations = self.practice, self.data.panel.stations
        too_few = (calendar == Visit.FULL).sum(axis=1) < practice.rules.least_samples
        too_few |= (calendar < practice.rules.lowest).any(axis=1)
        return Option(
            key,
            calendar,
            1.0 if key == TODAY else self._coming.share_of(calendar),
            self._coming.expected_error(calendar, pulse),
            *self._trends.of(calendar),
            breaks_rules=tuple(stations[station] for station in np.flatnonzero(too_few)),
        )

    def _curve(self, progress: Progress, pool: WorkerPool) -> tuple[CurvePoint, ...]:
        if self._points is None:
            today = self._coming.expected_error(self.practice.calendar, lambda: progress(0))
            keys = [] if np.isnan(today) else self._savings[::-1]
            curves = pool.run([partial(self._coming.curve, key) for key in keys], progress)[::-1]
            ended = ([*own, CurvePoint(own[0].option, 1.0, today)] for own in curves if own)
            self._points = tuple(point for own in ended for point in own)
        return self._points

    def _notes(self, today: Option) -> list[Reason]:
        judged, notes = self.practice.judged > Visit.NONE, []
        if not (judged & (self._statuses == Status.ESTIMATED)).any():
            return [reasons.NOTHING_MODELLED]
        if self._replay is None:
            notes.append(reasons.too_short(months=self._months, needed=LEAST_TRAINING_MONTHS))
        elif len(years := self._replay[0].years) == 1:
            notes.append(reasons.one_test_year(year=years[0]))
        if today.scores and today.scores.found_visits < _REGULAR:
            notes.append(reasons.irregular(share=today.scores.found_visits))
        unmodelled = judged & np.isin(
            self._statuses, [Status.TOO_FEW, Status.MOSTLY_NON_DETECTS, Status.MOSTLY_OVER_RANGE]
        )
        if cells := np.argwhere(unmodelled).tolist():
            panel = self.data.panel
            names, codes = [panel.parameters[at].name for _, at in cells], [panel.stations[at] for at, _ in cells]
            notes.append(reasons.unmodelled(count=len(cells), parameters=names, stations=codes))
        return notes + self._left_out()

    def _left_out(self) -> list[Reason]:
        """The seasons and the series that the errors say nothing of."""
        practice, codes, notes = self.practice, np.array(self.data.panel.stations, object), []
        expected = practice.modelled
        if practice.only_seasonal:
            notes.append(reasons.ONLY_SEASONAL)
        elif practice.seasonal.any():
            notes.append(reasons.seasonal(stations=codes[practice.seasonal.any(axis=1)].tolist()))
            expected = expected & ~practice.seasonal
        if self._replay and (unscored := expected & ~self._replay[0].scored_series).any():
            notes.append(reasons.not_replayed(stations=codes[unscored.any(axis=1)].tolist()))
        return notes

    def _with_evidence(self, found: Programme, progress: Progress) -> Programme:
        if self._replay:
            replay, less_often = self._replay[0], found.option(LESS_OFTEN)
            usual_error = replay.error_of_averaging(less_often.calendar) if less_often else np.nan
            found = replace(found, test_years=(replay.years[0], replay.years[-1]), usual_error=usual_error)
        if found.chosen.key == CLOSE:
            closed = found.closed_by(found.chosen)
            series = (self.practice.judged[np.isin(found.stations, closed)] > Visit.NONE).sum()
            if found.settings.option == CLOSE or series <= _MOST_JUDGED_UNASKED:
                found = replace(found, closure=self._verdicts(closed, progress))
        return found

    def _verdicts(self, closed: list[str], progress: Progress) -> tuple[Verdict, ...]:
        """As a closure is judged anywhere else, month by month, with the default model."""
        settings = ClosureSettings(tuple(map(Stop, closed)), CompareSettings(models=(DEFAULT,)))
        try:
            return judge_closure(self.data, settings, progress).verdicts
        except InputError:  # the record is too short, which the notes already say
            return ()
