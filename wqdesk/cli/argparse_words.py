"""The words that argparse writes itself, for which Python has no translations."""

import argparse

from wqdesk.language import text_width, tr, tr_noop

_WORDS = {
    tr_noop("usage: "),
    tr_noop("positional arguments"),
    tr_noop("options"),
    tr_noop("show this help message and exit"),
    tr_noop("argument %(argument_name)s: %(message)s"),
    tr_noop("unrecognized arguments: %s"),
    tr_noop("not allowed with argument %s"),
    tr_noop("ignored explicit argument %r"),
    tr_noop("the following arguments are required: %s"),
    tr_noop("one of the arguments %s is required"),
    tr_noop("expected one argument"),
    tr_noop("expected at least one argument"),
    tr_noop("invalid %(type)s value: %(value)r"),
    tr_noop("invalid choice: %(value)r (choose from %(choices)s)"),
}


def translate_argparse() -> None:
    """It passes each of its texts through its own name for gettext."""
    argparse._ = lambda text: tr(text) if text in _WORDS else text  # type: ignore[attr-defined]


class HelpFormatter(argparse.HelpFormatter):
    def _split_lines(self, text: str, width: int) -> list[str]:
        """argparse counts characters, and a Chinese one takes two places."""
        return super()._split_lines(text, width * len(text) // max(text_width(text), 1))
