"""The suspect values that an answer rests on, each with buttons to keep or exclude it."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from wqdesk.data.named_suspects import Suspect
from wqdesk.gui.widgets.basic import Banner, across, button, down, holding
from wqdesk.language import tr
from wqdesk.presentation.views import SUSPECTS_NAMED


class SuspectsBar(QWidget):
    def __init__(self, exclude: Callable[[list[int]], object], keep: Callable[[list[int]], object]) -> None:
        super().__init__()
        self.named: Sequence[Suspect] = ()
        self._all: Sequence[Suspect] = ()
        self._kept: Collection[int] = ()
        self._banners, self._rows = [Banner() for _ in range(SUSPECTS_NAMED)], []
        keep_tip = tr("This value is right: stop naming it as suspect. Ctrl+Z undoes it.")
        exclude_tip = tr("Leave this value out, and work the answer out again. Ctrl+Z brings it back.")
        for row, banner in enumerate(self._banners):
            keep_it = button(tr("Keep it"), partial(self._decide, keep, row), keep_tip)
            exclude_it = button(tr("Exclude it"), partial(self._decide, exclude, row), exclude_tip)
            self._rows.append(holding(across(banner, keep_it, exclude_it, grow=banner)))
        layout = down(*self._rows)
        layout.setSpacing(2)
        self.setLayout(layout)
        self.name(())

    def name(self, suspects: Sequence[Suspect]) -> None:
        self._all = suspects
        self.named = [one for one in suspects if one.result_id not in self._kept][:SUSPECTS_NAMED]
        for index, row in enumerate(self._rows):
            row.setVisible(index < len(self.named))
        for banner, suspect in zip(self._banners, self.named, strict=False):
            banner.say(suspect.sentence(), problem=False)
        self.setVisible(bool(self.named))

    def pass_over(self, kept: Collection[int]) -> None:
        """The results that the analyst has kept, which an earlier run may still hold."""
        self._kept = kept
        self.name(self._all)

    def _decide(self, act: Callable[[list[int]], object], row: int) -> None:
        act([self.named[row].result_id])
