import numpy as np
import pytest

from wqdesk.features.programme.recommend import recommend
from wqdesk.features.programme.results import Breaches, Option, Scores


def option(key, expected, replayed):
    scores = Scores(replayed, replayed, {}, Breaches(), 0, 0, 1.0, ())
    return Option(key, np.zeros((1, 12)), 0.5, expected, 0.0, 0, scores=scores)


@pytest.mark.parametrize(
    ("rival", "training_months", "wanted", "doubted"),
    [
        (option("designed", 0.95, 0.95), 120, "designed", False),
        (option("designed", 1.0, 1.0), 120, "rotation", False),
        (option("designed", 0.95, 1.3), 120, "rotation", False),
        (option("designed", 0.9, 1.03), 120, "designed", True),
        (option("designed", 0.95, 0.95), 36, "rotation", True),
        (option("designed", 0.7, 0.8), 36, "designed", False),
        (option("close", 1.4, 0.9), 120, "rotation", True),
    ],
)
def test_leaving_rotation_needs_evidence_and_a_lucky_replay_is_not_enough(rival, training_months, wanted, doubted):
    key, doubts = recommend([option("today", 0, 0), rival, option("rotation", 1.0, 1.0)], training_months)
    assert (key, bool(doubts)) == (wanted, doubted)
