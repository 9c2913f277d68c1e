"""Making the view of a heat map."""

from collections.abc import Mapping

import numpy as np

from wqdesk.presentation.charts import HeatMap
from wqdesk.presentation.columns import Column, column
from wqdesk.presentation.numbers import Kind
from wqdesk.presentation.views import View


def heat_map_view(
    key: str,
    heat_map: HeatMap,
    names: Column,
    titles: Mapping[str, str],
    values: np.ndarray,
    kind: Kind,
    fills: np.ndarray,
    note: str = "",
) -> View:
    """`values` and `fills` have a row for each of `names`, and a column for each key of `titles`."""
    columns = [
        column(column_key, title, values[:, index], kind, fills=fills[:, index])
        for index, (column_key, title) in enumerate(titles.items())
    ]
    return View(key, heat_map.title, [names, *columns], note, heat_map=heat_map, names_aside=True)
