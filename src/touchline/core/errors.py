"""The error that every layer raises when the user, not a programmer, has something to mend."""


class TouchlineError(Exception):
    """A failure whose message names the cause. The command line prints it without a traceback."""


class OptionError(TouchlineError):
    """An option that cannot be taken as it was given. The command line exits with status 2."""

    def __init__(self, option: str, cause: str) -> None:
        super().__init__(option, cause)

    def __str__(self) -> str:
        option, cause = self.args
        return f"{option}: {cause}"
