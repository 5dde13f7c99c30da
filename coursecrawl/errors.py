"""The one error that is shown without a traceback."""


class UserError(Exception):
    """A mistake or condition that the user can fix. The message names the cause and the remedy."""
