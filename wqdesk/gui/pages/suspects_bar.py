"""The suspect values that an answer rests on, each with a button that excludes it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from wqdesk.data.named_suspects import Suspect
from wqdesk.gui.widgets.basic import Banner, across, button, down, holding
from wqdesk.language import tr
from wqdesk.presentation.views import SUSPECTS_NAMED


class SuspectsBar(QWidget):
    def __init__(self, exclude: Callable[[list[int]], object]) -> None:
        super().__init__()
        self.named: Sequence[Suspect] = ()
        self._exclude, self._banners = exclude, [Banner() for _ in range(SUSPECTS_NAMED)]
        tip = tr("Leave this value out, and work the answer out again. Ctrl+Z brings it back.")
        self._rows = [
            holding(across(banner, button(tr("Exclude it"), partial(self._exclude_one, row), tip), grow=banner))
            for row, banner in enumerate(self._banners)
        ]
        layout = down(*self._rows)
        layout.setSpacing(2)
        self.setLayout(layout)
        self.name(())

    def name(self, suspects: Sequence[Suspect]) -> None:
        self.named = suspects[:SUSPECTS_NAMED]
        for index, row in enumerate(self._rows):
            row.setVisible(index < len(self.named))
        for banner, suspect in zip(self._banners, self.named, strict=False):
            banner.say(suspect.sentence(), problem=False)
        self.setVisible(bool(self.named))

    def _exclude_one(self, row: int) -> None:
        self._exclude([self.named[row].result_id])
