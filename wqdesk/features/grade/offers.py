"""The near matches that await the analyst's answer."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from wqdesk.data.matching import NearMatch
from wqdesk.data.standards import item_title
from wqdesk.gui.widgets.basic import Banner, across, button, down, holding
from wqdesk.language import tr

_MOST_SHOWN = 3
"""The next appears when one is answered."""


class OffersBar(QWidget):
    def __init__(self, answer: Callable[[str, str, bool], object]) -> None:
        """`answer` takes the item, the parameter, and whether it is accepted."""
        super().__init__()
        self.offers: Sequence[tuple[str, NearMatch]] = ()
        self._answer, self._banners = answer, [Banner() for _ in range(_MOST_SHOWN)]
        self._rows = []
        for row, banner in enumerate(self._banners):
            yes = button(tr("Use it"), partial(self._reply, row, True), tr("Grade this item by that parameter."))
            no = button(tr("Do not use it"), partial(self._reply, row, False), tr("It is something else."))
            self._rows.append(holding(across(banner, yes, no, grow=banner)))
        layout = down(*self._rows)
        layout.setSpacing(2)
        self.setLayout(layout)
        self.offer(())

    def offer(self, offers: Sequence[tuple[str, NearMatch]]) -> None:
        self.offers = offers[:_MOST_SHOWN]
        for index, row in enumerate(self._rows):
            row.setVisible(index < len(self.offers))
        for banner, (item, near) in zip(self._banners, self.offers, strict=False):
            question = tr(
                "Use {parameter} for {item}? {why}.", parameter=near.parameter.name, item=item_title(item), why=near.why
            )
            banner.say(question, problem=False)
        self.setVisible(bool(self.offers))

    def _reply(self, row: int, accepted: bool) -> None:
        item, near = self.offers[row]
        self._answer(item, near.parameter.name, accepted)
