"""The record of issued estimates. One that has been issued is given again, unchanged, for as long as its inputs are."""

import zlib
from datetime import datetime

import numpy as np
import pandas as pd

from wqdesk.data.panel import Panel

ESTIMATE_COLUMNS = ["predicted", "lower", "upper"]


def input_digests(open_data: Panel) -> np.ndarray:
    """A checksum of all that the open stations measured in each period."""
    ends = [np.nan_to_num(end, nan=-1e300).reshape(len(open_data.steps), -1) for end in open_data.bounds]
    return np.array([zlib.crc32(high, zlib.crc32(low)) + 1 for low, high in zip(*ends, strict=True)], np.uint64)


def with_issued(issued: pd.DataFrame, fresh: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One series' `fresh` estimates, each replaced by the one issued from the same inputs if there is one.

    Also the last estimate issued for each of their periods, or NaN. The first table gains a column, is_new.
    """
    latest = issued.drop_duplicates("step", keep="last").set_index("step").reindex(fresh["step"]).reset_index()
    same_data = issued["data"].astype(object) == fresh["data"].iloc[0]
    same_inputs = issued["inputs"] == issued["step"].map(fresh.set_index("step")["inputs"])
    same = issued[same_data | same_inputs].drop_duplicates("step").set_index("step").reindex(fresh["step"])
    # What must be withheld now is withheld, whatever was issued before.
    found = same["predicted"].notna().to_numpy() & fresh["predicted"].notna().to_numpy()
    given = fresh.assign(is_new=~found & fresh["predicted"].notna())
    given.loc[found, ESTIMATE_COLUMNS] = same.loc[found, ESTIMATE_COLUMNS].to_numpy()
    return given, latest


def extended(issued: pd.DataFrame, given: list[pd.DataFrame]) -> pd.DataFrame:
    new = pd.concat(given).query("is_new").assign(issued=np.datetime64(datetime.now(), "s"))
    texts = ["data", "model_version"]
    tables = [table[issued.columns].astype(dict.fromkeys(texts, str)) for table in (issued, new)]
    return pd.concat(tables, ignore_index=True).astype(dict.fromkeys(texts, "category"))
