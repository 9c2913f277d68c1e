"""Reading an import's receipt and questions in tests."""

import pytest

from wqdesk.data.receipt import Outcome, address
from wqdesk.importing.layout.questions import Unsettled


def listed(data, outcome=Outcome.LEFT_OUT):
    """The code of each entry's reason, without its prefix, by the entry's address."""
    entries = data.dataset.receipt.entries.itertuples()
    return {
        address(one.row, one.column): one.reason.code.partition(".")[2] for one in entries if one.outcome == outcome
    }


def asked(read, *arguments, **answers):
    """The first question that stops an import."""
    with pytest.raises(Unsettled) as stopped:
        read(*arguments, **answers)
    return stopped.value.questions[0]
