from datetime import date

import pytest

from wqdesk.importing.layout.model import Question
from wqdesk.importing.layout.questions import Unsettled
from wqdesk.language import day_text, duration, listed, paragraph, tr, with_commas
from wqdesk.language.choice import choose_language


@pytest.mark.parametrize(
    ("station", "parameter", "text"),
    [
        ("北桥", "氨氮", "北桥的氨氮"),
        ("Farm Weir", "BOD5", "Farm Weir 的 BOD5"),
        ("北桥（左）", "pH", "北桥（左）的 pH"),
        ("{0} ", " ", "{0} 的 "),
    ],
)
def test_a_latin_name_is_set_apart_and_a_chinese_one_is_not(station, parameter, text):
    choose_language("zh-Hans")
    assert tr("{parameter} at {station}", station=station, parameter=parameter) == text


def test_a_templates_own_space_goes_between_chinese_words():
    choose_language("zh-Hant")
    assert [tr("{project} report", project=name) for name in ("淡水河", "Tamsui")] == ["淡水河報告", "Tamsui 報告"]


def test_lists_dates_and_sentences_are_written_the_chinese_way():
    choose_language("zh-Hans")
    assert listed(["氨氮", "pH", "{BOD5}x"]) == "氨氮、pH 和{BOD5}x"
    assert with_commas(["北桥", "南桥"]) == "北桥、南桥"
    assert (day_text(date(2020, 1, 5)), duration(18, "month")) == ("2020 年 1 月 5 日", "18 个月")
    assert paragraph(["已改善。", "", "R = 0.5", "请核查。"]) == "已改善。R = 0.5 请核查。"


def test_english_keeps_its_spaces_around_a_chinese_name():
    assert tr("{parameter} at {station}", station="北桥", parameter="氨氮") == "氨氮 at 北桥"
    assert paragraph(["One.", "Two."]) == "One. Two."


def test_an_imports_questions_are_joined_without_a_space_in_chinese():
    choose_language("zh-Hans")
    questions = [Question("year", "哪一年？"), Question("station", "哪个断面？")]
    assert "）哪个断面？" in str(Unsettled("北桥", "", questions))
