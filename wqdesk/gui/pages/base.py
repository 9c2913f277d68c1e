"""What the pages share: one row of choices with the main button, and below it the answer."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QPushButton, QWidget

from wqdesk.data.editing import exclusions
from wqdesk.data.edits import Edit
from wqdesk.data.named_suspects import Suspect
from wqdesk.data.project_data import ProjectData
from wqdesk.data.sensors.open_faults import open_faults
from wqdesk.data.unit_decisions import keeping
from wqdesk.feature import Feature
from wqdesk.gui.importing import Importer
from wqdesk.gui.pages.section_body import SectionBody
from wqdesk.gui.pages.suspects_bar import SuspectsBar
from wqdesk.gui.panels.view_tabs import Tab
from wqdesk.gui.project_files import ProjectFiles
from wqdesk.gui.session import Session
from wqdesk.gui.widgets.answer import Headline
from wqdesk.gui.widgets.basic import Banner, button, down, label, say_or_hide
from wqdesk.gui.widgets.cards import GAP
from wqdesk.gui.widgets.choices import ChoiceBar
from wqdesk.gui.widgets.scrolling import PageScroll
from wqdesk.language import paragraph, tr, with_semicolons
from wqdesk.presentation.views import Evidence, Section
from wqdesk.project.run import Run
from wqdesk.project.state import Project


class PageContext(NamedTuple):
    """All that a page is given. It never sees the window."""

    feature: Feature
    session: Session
    importer: Importer
    files: ProjectFiles


class Page(QWidget):
    def __init__(self, context: PageContext, action: str, tip: str) -> None:
        """Lay the page out. `action` is the main button's text."""
        super().__init__()
        self.feature, self.session, self.importer, self.files = context
        self.form, self.banner, self.headline, self.body = ChoiceBar(), Banner(), Headline(), SectionBody()
        self.tabs = self.body.tabs
        self.run_on_show: Run | None = None
        self.notes = label()
        """The depth that the run on show used, and the results that it held out."""
        self.notes.hide()
        if sidebar := self.feature.sidebar:
            self.body.empty.set_icon(sidebar.icon)
        self.suspects = SuspectsBar(partial(self.exclude_results, then=self.after_exclusion), self.keep_results)
        self._while_idle: list[QPushButton] = []
        self.primary = self.form.add_button(self.idle_button(action, self.run, f"{tip} (F5)", primary=True))
        self.column = down(
            self.form,
            self.banner,
            self.headline,
            self.notes,
            self.suspects,
            self.body,
            grow=self.body,
            margin=(16, 12, 16, 6),
            gap=GAP,
        )
        self.scroll_area = PageScroll(self.column, tr(self.feature.title))
        self.setLayout(down(self.scroll_area, self.body.foot, grow=self.scroll_area, gap=4))
        self.body.fold.toggled.connect(self.scroll_area.to_top)
        self._shown: Project | None = None
        self.session.started_over.connect(self.forget)
        self.session.runner.busy_changed.connect(self.enable_buttons)

    def idle_button(self, text: str, act: Callable[[], object], tip: str, primary: bool = False) -> QPushButton:
        """A button that rests while a long job runs."""
        self._while_idle.append(button(text, act, tip, primary))
        return self._while_idle[-1]

    def enable_buttons(self) -> None:
        for made in self._while_idle:
            made.setEnabled(not self.session.runner.busy)
        self.suspects.setEnabled(not self.session.runner.busy)

    def refresh(self) -> None:
        """Bring the page up to date with the project. The window calls this only for the page in view."""
        project, before = self.session.project, self._shown
        self._shown = project
        data_changed = before is None or not project.data.has_same_results(before.data)
        if data_changed:
            self.banner.say("")
            self.suspects.pass_over(project.data.kept)
            self.fill_choices()
        if data_changed or (before and project.setup is not before.setup):
            self.show_setup()
        if project is not before:
            self.show_results(data_changed)
        self.enable_buttons()

    def forget(self) -> None:
        """Let go of the project before, and of what was chosen for it."""
        self._shown = None
        self.body.fold.setChecked(False)
        self.body.lead.show_views(())
        self.tabs.offer([])

    def hideEvent(self, event: QHideEvent) -> None:
        """Release a large record, of which each page out of view would keep its own copy."""
        if not event.spontaneous() and self._shown and self._shown.data.is_large:
            self.release()

    def release(self) -> None:
        """Let go of all that the next refresh can work out again."""
        self._shown = None

    def fill_choices(self) -> None:
        """Offer the stations and parameters of data that has changed."""

    def show_setup(self) -> None:
        """Show a set-up that has changed."""

    def show_results(self, data_changed: bool) -> None:
        raise NotImplementedError

    def run(self) -> None:
        """Do what the primary button is for."""
        raise NotImplementedError

    def take_files(self, paths: Sequence[Path]) -> None:
        """Import the spreadsheets that were dropped or chosen while this page is in view."""
        self.importer.import_paths(paths)

    def show_evidence(self, evidence: Evidence) -> None:
        """Show the evidence that another page has led to."""
        if evidence.view:
            self.body.unfold(evidence.view)

    def shown_runs(self) -> list[Run]:
        """The runs on show, which a report is made of."""
        return []

    def say(self, sentences: Sequence[str]) -> None:
        """Show the first sentence in large type, and as many more as fit."""
        self.headline.say(sentences)

    def show_section(self, section: Section, evidence: Sequence[Tab] | None = None) -> None:
        """Show the answer first, with its evidence folded away. The run's notes stay in sight above both."""
        notes = list(map(str, self.run_on_show.notes)) if self.run_on_show else []
        section = replace(section, caveats=[caveat for caveat in section.caveats if caveat not in notes])
        self.say(section.headline or section.answer)
        self.show_notes(notes)
        self.name_suspects(section.suspects)
        self.body.show_section(section, evidence)

    def show_nothing(self, heading: str = "", next_step: str = "") -> None:
        self.say([])
        self.show_notes([])
        self.name_suspects(())
        self.body.show_nothing(heading, next_step)

    def show_notes(self, notes: Sequence[str]) -> None:
        say_or_hide(self.notes, paragraph(notes))

    def show_source(self, station: str, parameter: str, time: np.datetime64) -> None:
        """Go to the result behind a point, which names its file and its cell."""
        self.session.evidence_wanted.emit(Evidence("data", "series", station, parameter, time))

    def name_suspects(self, suspects: Sequence[Suspect]) -> None:
        self.suspects.name(suspects)

    def make_edits(
        self, what: str, edits_of: Callable[[ProjectData], Sequence[Edit]], then: Callable[[], object] | None = None
    ) -> None:
        """Work the edits out in a thread, and apply them. `what` names them for Undo."""
        data = self.session.data

        def apply(edits: Sequence[Edit]) -> None:
            if edits:
                self.session.change_data(what, data.with_edits(edits), then)

        self.session.run(tr("Updating the data"), lambda progress: edits_of(data), apply)

    def exclude_results(self, result_ids: Sequence[int], then: Callable[[], object] | None = None) -> None:
        self.make_edits(
            tr("the exclusion"),
            lambda data: exclusions(data.dataset.measurements, result_ids, _why_suspect(data, result_ids)),
            then,
        )

    def keep_results(self, result_ids: Sequence[int]) -> None:
        self.make_edits(tr("keeping the value"), lambda data: keeping(data, result_ids, _why_suspect(data, result_ids)))

    def after_exclusion(self) -> None:
        """React once a suspect value that the answer rested on has been excluded."""


def _why_suspect(data: ProjectData, result_ids: Sequence[int]) -> str:
    """The reason to record for a decision that was made with one click."""
    causes = dict.fromkeys(data.suspects[data.suspects.index.isin(result_ids)])
    causes |= dict.fromkeys(one.cause for one in open_faults(data) if np.isin(one.results, result_ids).any())
    return tr("Flagged as suspect: {why}", why=with_semicolons(map(str, causes))) if causes else ""
