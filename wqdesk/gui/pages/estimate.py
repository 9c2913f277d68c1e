"""Estimate: what would the closed stations read now?"""

import io
from pathlib import Path
from typing import TYPE_CHECKING

from wqdesk.analysis.estimate import Estimation, estimate
from wqdesk.gui.pages.base import ResultPage
from wqdesk.gui.widgets.basic import label
from wqdesk.presentation.plain_text import write_delimited
from wqdesk.runtime.files import replacing
from wqdesk.runtime.progress import Progress
from wqdesk.views.estimate import estimates_view
from wqdesk.views.plan import plan_answer

if TYPE_CHECKING:
    from wqdesk.gui.window import Window

_NO_PLAN = "No plan is adopted yet. Judge one on the Plan page, and press Adopt this plan."


class EstimatePage(ResultPage):
    kinds = (Estimation,)

    def __init__(self, window: "Window") -> None:
        super().__init__(
            window, "Add new data and estimate…", "Import the open stations' new results, and estimate the closed ones."
        )
        self.form.put(label("The adopted plan", bold=True))
        self.about = self.form.put(label())
        tip = "Estimate every period since the closed stations were last measured, from the data already imported."
        self.fill_button = self.idle_button("Estimate from the data held", self.estimate, tip)
        self.left.insertWidget(1, self.fill_button)
        self.export_button = self.idle_button("Export CSV…", self.export, "Save these estimates, marked as estimates.")
        self.header.insertWidget(1, self.export_button)

    def enable_buttons(self) -> None:
        super().enable_buttons()
        for made in (self.primary, self.fill_button):
            made.setEnabled(not self.session.runner.busy and self.session.project.adoption is not None)

    def show_results(self, data_changed: bool) -> None:
        adoption = self.session.project.adoption
        self.invitation = "Drop the new month's file here to estimate the closed stations." if adoption else _NO_PLAN
        self.about.setText(
            "\n\n".join([f"Adopted on {adoption.adopted}.", *plan_answer(adoption.plan)]) if adoption else "None."
        )
        super().show_results(data_changed)

    def run(self) -> None:
        if self.session.project.adoption:
            self.main.files.choose_and_import(self.estimate)

    def estimate(self) -> None:
        data, adoption = self.session.data, self.session.project.adoption
        if adoption:
            self.start("Estimating", lambda progress: estimate(data, adoption, progress=progress))

    def export(self) -> None:
        estimation = self.run_on_show and self.run_on_show.result

        def work(path: Path, progress: Progress) -> None:
            assert isinstance(estimation, Estimation)
            view, text = estimates_view(estimation), io.StringIO()
            write_delimited(text, view.columns, range(len(view)), ",")
            with replacing(path) as stream:
                stream.write(text.getvalue().encode("utf-8-sig"))  # Excel reads UTF-8 only after its mark

        if estimation:
            self.main.files.write("Export the estimates", "estimates.csv", "CSV files (*.csv)", work)
