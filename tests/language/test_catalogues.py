"""Every message is translated, with the fields of its English. `python -m tests.tools.translations` lists new ones."""

import re
import sys
from string import Formatter

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog, QLabel, QMessageBox, QWidget

from tests.tools.translations import CODES, FOLDER, ROOT, compiled, read_catalogue, source_messages, translated
from wqdesk.data.items import ITEM_TITLES
from wqdesk.data.standards import BUILT_IN, built_in_standard
from wqdesk.gui.shell.app import speak
from wqdesk.gui.widgets import dialogs
from wqdesk.language import listed
from wqdesk.language.translation import without_options


def fields(template):
    return {(name, form) for _, name, form, _ in Formatter().parse(template) if name is not None}


def options(template):
    return set(re.findall(r"--[a-z][a-z-]+|%%|%(?:\(\w+\))?[sr]", template))


@pytest.mark.parametrize("code", CODES)
def test_every_message_is_translated_with_its_fields_and_options(code):
    catalogue = read_catalogue(code)
    texts = {message.id: translated(message) for message in catalogue if message.id}
    assert texts.keys() == source_messages().keys()
    for message, text in texts.items():
        english = message if isinstance(message, str) else message[1]
        assert text, english
        assert (fields(text), options(text)) == (fields(english), options(english)), english
    assert (FOLDER / f"{code}.mo").read_bytes() == compiled(catalogue)


@pytest.mark.parametrize("code", CODES)
def test_no_message_of_the_window_names_a_command_line_option(code):
    command_line = re.compile(r"cli/|commands/|api/|importing/request\.py|.*command\.py")
    for message in read_catalogue(code):
        if message.id and not command_line.match(message.locations[0][0]):
            english = message.id[1] if message.pluralizable else message.id
            assert not options(without_options(english)) | options(without_options(translated(message))), english


@pytest.mark.parametrize(("code", "station", "oxygen"), [("zh-Hans", "断面", "溶解氧"), ("zh-Hant", "測站", "溶氧")])
def test_a_command_speaks_each_sides_terms_and_its_json_keeps_its_keys(wqdesk, code, station, oxygen):
    printed = wqdesk("set-up", "--sample", "--language", code)
    assert station in printed
    assert oxygen in printed
    trends = ("trend", "--sample", "--parameters", "Total phosphorus")
    english, chinese = (wqdesk.json(*trends, "--language", language)["trends"] for language in ("en", code))
    assert [(one["direction"], one["s"]) for one in chinese] == [(one["direction"], one["s"]) for one in english]
    assert chinese[0].keys() == english[0].keys()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps its language elsewhere")
def test_the_command_line_follows_the_system(wqdesk, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "zh_TW")
    assert "未指定檔案" in wqdesk.refusal("read")


def test_argparses_own_words_are_translated(wqdesk, capsys):
    with pytest.raises(SystemExit):
        wqdesk("trend", "--language=zh-Hans", "--help")
    printed = capsys.readouterr().out
    assert printed.startswith("用法：")
    assert not re.search("options|arguments|help message", printed)
    with pytest.raises(SystemExit):
        wqdesk("trend", "--language=zh-Hans", "--period=year")
    assert "参数 --period：不能选 'year'" in capsys.readouterr().err


def test_qts_own_buttons_are_translated(qtbot):
    def cancel():
        box = QMessageBox()
        return box.addButton(QMessageBox.StandardButton.Cancel).text()

    speak("zh-Hans")
    in_chinese = cancel()
    speak("en")
    assert (in_chinese, cancel()) == ("取消", "Cancel")


def test_a_standards_items_are_translated_but_not_in_json(wqdesk):
    assert {item.name for key in BUILT_IN for item in built_in_standard(key).items} == ITEM_TITLES
    found = wqdesk.json("grade", "--sample", "--from=2023-12-01", "--language=zh-Hans")
    assert "未监测：化学需氧量、铜、锌" in wqdesk.err
    assert "Copper" in found["samples"][0]["not_measured"]


def test_qts_own_file_dialog_is_translated(qtbot):
    speak("zh-Hans")
    parent, labels = QWidget(), []
    qtbot.addWidget(parent)

    def read_and_close():
        dialog = parent.findChild(QFileDialog)
        labels.extend(label.text() for label in dialog.findChildren(QLabel))
        dialog.reject()

    QTimer.singleShot(200, read_and_close)
    dialogs.choose_files(parent, "")
    speak("en")
    assert labels
    assert [text for text in labels if re.search("[a-z]", text)] == []


@pytest.mark.parametrize("code", CODES)
def test_the_walk_names_the_windows_real_labels(code):
    labels = {re.sub(r"\(&.\)|&", "", translated(message)) for message in read_catalogue(code)}
    walk = (ROOT / "docs" / f"walkthrough.{code}.md").read_text(encoding="utf-8")
    named = re.findall(r"\*\*(.+?)\*\*", walk) + re.findall("[“「](.+?)[”」]", walk)
    assert set(named) - labels == set()


def test_a_chinese_report_names_classes_bases_and_long_lists_as_an_agency_does(wqdesk):
    printed = wqdesk("overview", "--sample", "--from=2021", "--target=I", "--language=zh-Hans")
    assert re.search(r"等 \d+ 个断面", printed) and "对照Ⅰ类限值" in printed and re.search("（以 [NP] 计）", printed)
    assert not re.search("另外|as [NP]", printed)


def test_a_list_is_not_cut_to_save_one_name():
    assert (listed("ABC", 2), listed("ABCD", 2)) == ("A, B and C", "A, B and 2 more")


def test_a_built_in_standards_source_is_translated():
    speak("zh-Hans")
    sentences = built_in_standard("gb3838").about_sentences
    speak("en")
    assert sentences[0].endswith("号文。") and not re.search("[a-z]", "".join(sentences))
