import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wqdesk.presentation.columns import column
from wqdesk.presentation.numbers import NumberTexts, format_value
from wqdesk.presentation.plain_text import as_lines
from wqdesk.presentation.views import View

NUMBERS = st.floats() | st.decimals(0, 20, places=4).map(float) | st.sampled_from([9.9996, 999.95, 10.0, 1e-3])


@given(st.lists(st.lists(NUMBERS, min_size=1), min_size=1, max_size=4))
def test_a_column_is_formatted_as_its_values_are_one_by_one(columns):
    numbers = NumberTexts()
    for values in columns:
        texts = [format_value(value, "number") for value in values]
        width = max(6, *map(len, texts))
        assert numbers.aligned(np.array(values), 6).tolist() == [text.rjust(width) for text in texts]


def test_chinese_names_line_up():
    view = View("", "", [column("station", "Site", ["北門橋", "S1"]), column("value", "DO", [7.5, 10.25], "number")])
    assert list(as_lines(view)) == ["Site       DO", "北門橋  7.500", "S1      10.25"]
