"""The error that every layer raises when the user, not a programmer, has something to mend."""


class TouchlineError(Exception):
    """A failure whose message names the cause. The command line prints it without a traceback."""
