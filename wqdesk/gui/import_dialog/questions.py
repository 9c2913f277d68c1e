"""The import dialog's questions. Each appears only for a file that leaves it open."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from wqdesk.gui.widgets.basic import Choice, Form, show_row
from wqdesk.importing.draft import Draft
from wqdesk.importing.files.source import ENCODINGS
from wqdesk.importing.layout.model import Answers

_ORDERS = {
    None: "Choose…",
    "dmy": "Day first: 01/02 is 1 February",
    "mdy": "Month first: 01/02 is 2 January",
    "ymd": "Year first",
}
_MARKS = {None: "Choose…", ".": "A point: 1,200 is twelve hundred", ",": "A comma: 1,200 is one point two"}


class ImportQuestions(Form):
    answered = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[str, Any] = {
            "encoding": self.add(
                "Text encoding", Choice(ENCODINGS), "Choose the one under which names and units look right."
            ),
            "date_order": self.add("Dates", Choice(_ORDERS), "The dates in this file can be read either way."),
            "decimal": self.add("Decimal mark", Choice(_MARKS), "Some numbers in this file can be read either way."),
            "year": self.add("Year", QLineEdit(), "The year of the dates that have none, such as 2024."),
            "as_station": self.add("Station's name", QLineEdit(), "The station that this file is from."),
            "as_parameter": self.add("Parameter's name and unit", QLineEdit(), "Such as Nitrate (mg/L)."),
        }
        self._shown_for: object = None
        for name, field in self.fields.items():
            if isinstance(field, Choice):
                field.on_pick(lambda name=name, field=field: self.answered.emit(name, field.value))  # type: ignore[misc]
            else:
                field.textEdited.connect(lambda text, name=name: self._typed(name, " ".join(text.split())))

    def _typed(self, name: str, text: str) -> None:
        year = int(text) if text.isascii() and text.isdigit() and len(text) == 4 and "1800" <= text < "2200" else None
        self.answered.emit(name, year if name == "year" else text)

    def show_for(self, draft: Draft) -> None:
        asked, usual = {question.answer for question in draft.questions}, Answers()
        another_file, self._shown_for = draft.path != self._shown_for, draft.path
        is_text = draft.undecodable or bool(draft.source and draft.source.grids[0].separator)
        for name, field in self.fields.items():
            given = getattr(draft.answers, name)
            open_ = name in asked or given != getattr(usual, name) or (name == "encoding" and is_text)
            # A name taken from the file's own name is a guess, which the analyst may overrule.
            guessed = name == "as_station" and next((layout.station for layout in draft.layouts if layout.station), "")
            if draft.settled or another_file:
                show_row(field, open_ or bool(guessed) or (field.hasFocus() and not another_file))
            if isinstance(field, Choice):
                field.choose(given)
            elif another_file:
                field.setText(str(given or ""))
            if name == "as_station":
                field.setPlaceholderText(guessed or "")
