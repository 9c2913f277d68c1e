import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit

from wqdesk.gui import icons, theme
from wqdesk.gui.widgets.basic import Choice, across, button, holding, link, spin
from wqdesk.gui.widgets.choices import TickList
from wqdesk.language.choice import choose_language
from wqdesk.presentation import colours as named

BOTH = pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
TEXT_ON = {
    "text": ("page", "card", "wash", "alarm_wash", "caution_wash"),
    "muted": ("page", "card", "wash"),
    "link": ("page", "card", "wash"),
    "alarm": ("page", "card"),
    "on_accent": ("accent", "accent_hover"),
}


def test_contrast_is_wcags():
    assert theme.contrast("#000000", "#FFFFFF") == pytest.approx(21)
    assert theme.contrast("#FFFFFF", "#767676") == pytest.approx(4.54, abs=0.005)


@BOTH
def test_text_meets_wcag_aa(colours):
    for ink, papers in TEXT_ON.items():
        for paper in papers:
            assert theme.contrast(getattr(colours, ink), getattr(colours, paper)) >= 4.5, (ink, paper)
    for fill in (*named.PALETTE, named.GOOD, named.WARNING, named.BAD, named.NEUTRAL, "#777777"):
        shown = theme.fill_colour(fill, colours)
        assert theme.contrast(theme.text_on(shown), shown) >= 4.5


@BOTH
def test_edges_icons_and_focus_stand_out(colours):
    for mark in (colours.edge, colours.focus, colours.accent, icons.GREY, icons.BLUE):
        assert min(theme.contrast(mark, paper) for paper in (colours.card, colours.page)) >= 3, mark


def test_every_trace_shows_on_dark_paper():
    for colour in (*named.PALETTE, "#000000"):
        assert theme.contrast(theme.mark_colour(colour, theme.DARK), theme.DARK.card) >= 3


def test_keyboard_focus_shows_on_every_control(show, qtbot):
    controls = [button("A", print), button("B", print, primary=True), link("C", print), Choice({1: "D"}), spin(1, 2, 1)]
    controls += [QLineEdit(), QCheckBox("E"), TickList()]
    row = show(holding(across(*controls)))
    row.activateWindow()
    qtbot.waitUntil(row.isActiveWindow)
    for control in controls:
        row.setFocus()
        before = control.grab().toImage()
        control.setFocus(Qt.FocusReason.TabFocusReason)
        assert control.grab().toImage() != before, control


def test_each_script_gets_its_own_fonts_and_english_none(show):
    for code, wanted in (("zh-Hant", ["Noto Sans CJK TC"]), ("zh-Hans", ["Noto Sans CJK SC"]), ("en", [])):
        choose_language(code)
        theme.apply_font()
        assert [family for family in QApplication.font().families() if "CJK" in family] == wanted
