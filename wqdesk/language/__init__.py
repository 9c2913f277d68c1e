"""Words for the analyst. Every sentence is one whole gettext template, filled in when it is shown."""

from wqdesk.language.formats import day_text, duration, listed, month_names, month_text
from wqdesk.language.reasons import Reason, fixed_reason, reason
from wqdesk.language.translation import tr, tr_noop, tr_plural

__all__ = [
    "Reason",
    "day_text",
    "duration",
    "fixed_reason",
    "listed",
    "month_names",
    "month_text",
    "reason",
    "tr",
    "tr_noop",
    "tr_plural",
]
