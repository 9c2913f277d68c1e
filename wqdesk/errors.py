"""Why work stops early."""


class InputError(Exception):
    """Input that cannot be used. The message is for the analyst: the place, the cause and the remedy."""


class Cancelled(Exception):
    """The analyst stopped the work."""
