import numpy as np
import pytest

from wqdesk.engine.programme.calendars import Costs, Rules, Visit, less_often, rotation, visits_needed
from wqdesk.engine.programme.even import in_the_same_months, rotated

TODAY = np.full((6, 12), Visit.FULL)


def costs(day=0.0):
    return Costs.of(np.ones(6), np.zeros(1), day, visits_needed(np.ones((6, 1), bool), np.zeros(1, bool)))


@pytest.mark.parametrize("every", [2, 3, 4])
def test_equal_monthly_stations_get_the_plain_calendars(every):
    assert (rotated(TODAY, costs(), Rules.none(6), 72 / every) == rotation(6, 1 / every)).all()
    assert (in_the_same_months(TODAY, costs(), Rules.none(6), 72 / every) == less_often(6, 12 // every)).all()


@pytest.mark.parametrize("thin", [rotated, in_the_same_months])
def test_rules_and_days_out_are_paid_for_within_the_budget(thin):
    rules, priced = Rules.of(np.array([10, 0, 0, 0, 0, 0]), np.zeros(6, bool)), costs(day=2)
    calendar = thin(TODAY, priced, rules, 60)
    assert 52 < priced.total(calendar) <= 60
    assert not rules.broken_by(calendar).any()
    assert thin(TODAY, priced, rules, 25) is None


def test_a_station_that_lacks_some_months_keeps_its_share_of_a_rotation():
    today = TODAY.copy()
    today[0, [2, 5, 8]] = Visit.NONE
    assert np.count_nonzero(rotated(today, costs(), Rules.none(6), 23), axis=1).tolist() == [3, 4, 4, 4, 4, 4]
