"""An input for each declared setting of a dataclass."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QDoubleSpinBox, QSpinBox

from wqdesk.gui.widgets.basic import Choice
from wqdesk.gui.widgets.choices import ChoiceBar, SettingsForm
from wqdesk.language import tr
from wqdesk.settings import Setting, declared_settings

Input = Choice | QSpinBox | QDoubleSpinBox


class _NumberBox(QDoubleSpinBox):
    """Shows 0.1, not 0.100000."""

    def textFromValue(self, value: float) -> str:
        return f"{value:.6f}".rstrip("0").rstrip(".").replace(".", self.locale().decimalPoint())


def _input_for(setting: Setting) -> Input:
    if setting.between is None:
        return Choice({value: tr(title) for value, title in (setting.choices or {}).items()})
    low, high = setting.between
    box: Any = QSpinBox()
    if not isinstance(setting.default, int):
        box = _NumberBox()
        box.setDecimals(6)
        box.setSingleStep(min((high - low) / 20, 1))
    box.setRange(low, high)
    box.setKeyboardTracking(False)
    return box


class SettingInputs:
    def __init__(self, form: ChoiceBar | SettingsForm, owner: type, only: tuple[str, ...] = ()) -> None:
        self.inputs: dict[str, Input] = {}
        for name, setting in declared_settings(owner, only).items():
            made = _input_for(setting)
            self.inputs[name] = form.add(tr(setting.title), made, tr(setting.tip))
            self.set(name, setting.default)

    def values(self) -> dict[str, Any]:
        return {name: one.value if isinstance(one, Choice) else one.value() for name, one in self.inputs.items()}

    def set(self, name: str, value: Any) -> None:
        one = self.inputs[name]
        if isinstance(one, Choice):
            one.choose(value)
        else:
            one.setValue(value)

    def show(self, settings: Any) -> None:
        for name in self.inputs:
            self.set(name, getattr(settings, name))

    def on_pick(self, act: Callable[[], object]) -> None:
        for one in self.inputs.values():
            if isinstance(one, Choice):
                one.on_pick(act)
            else:
                one.editingFinished.connect(act)
