"""The status bar: what is running, how long is left, and Cancel."""

from PySide6.QtWidgets import QProgressBar, QStatusBar

from wqdesk.gui.session import Session
from wqdesk.gui.widgets.basic import button, described, label


def time_left(seconds: float, share: float) -> str:
    if seconds < 2 or not 0.02 < share < 1:
        return ""
    left = seconds * (1 - share) / share
    return f", about {left / 60:.0f} min left" if left > 90 else f", about {max(left, 1):.0f} s left"


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.doing, self.bar = label(), described(QProgressBar(), "Progress")
        self.cancel = button("Cancel", session.runner.cancel, "Stop this work (Esc).")
        self.simulated = label("Simulated data", bold=True)
        self.bar.setFixedWidth(220)
        self.bar.setTextVisible(False)
        self.setMinimumHeight(self.cancel.sizeHint().height() + 6)
        for widget in (self.doing, self.bar, self.cancel, self.simulated):
            self.addPermanentWidget(widget)
        for text in (self.doing, self.simulated):
            text.setWordWrap(False)
        session.runner.busy_changed.connect(self._show_what_applies)
        session.changed.connect(self._show_what_applies)
        session.runner.ticked.connect(self._tick)
        session.runner.cancelled.connect(lambda: self.showMessage("Stopped. Nothing was changed.", 8000))
        self._show_what_applies()

    def _show_what_applies(self) -> None:
        for widget in (self.doing, self.bar, self.cancel):
            widget.setVisible(self.session.runner.busy)
        self.simulated.setVisible(self.session.has_data and self.session.data.simulated)
        if self.session.runner.busy:
            self.clearMessage()

    def _tick(self) -> None:
        runner = self.session.runner
        self.doing.setText(self.session.doing[:80] + time_left(runner.seconds, runner.share))
        self.bar.setRange(0, 100 if runner.share else 0)
        self.bar.setValue(round(100 * runner.share))
