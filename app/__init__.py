"""Touchline: football event feeds in, player ratings out. Start with `touchline.connect()`."""

from typing import TYPE_CHECKING, Any

from touchline.sql.errors import TouchlineError

if TYPE_CHECKING:
    from touchline.api import Touchline, connect

__all__ = ["Touchline", "TouchlineError", "connect"]


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that the command line does not pay for pandas."""
    if name in __all__:
        from touchline import api

        return getattr(api, name)
    raise AttributeError(name)
