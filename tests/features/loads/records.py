"""Six simulated years of daily flow, and a sample every 30 days."""

import numpy as np
import pandas as pd

from tests.engine.load_records import saturating, simulated_concentration, simulated_flow

_RNG = np.random.default_rng(5)
_DAILY = simulated_flow(_RNG, 7)
DAYS = pd.date_range("2010-01-01", "2015-12-31")
FLOW = (_DAILY.flow[-len(DAYS) :] + 0.1).round(3)
CONCENTRATION = (20 * simulated_concentration(_RNG, saturating, _DAILY)[-len(DAYS) :]).round(3)


def flow_table(flow=FLOW, station="A", header="Flow (m3/s)"):
    return pd.DataFrame({"station": station, "date": DAYS, header: flow})


def sample_table(values=CONCENTRATION, header="Nitrate (mg/L as N)", station="A"):
    return pd.DataFrame({"station": station, "date": DAYS, header: values})[10::30]
