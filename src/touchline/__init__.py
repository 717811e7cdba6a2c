"""Touchline: football event feeds in, player ratings out. Start with `touchline.connect()`."""

from typing import TYPE_CHECKING, Any

from touchline.core.errors import TouchlineError

if TYPE_CHECKING:
    from touchline.api.client import Touchline, connect

__all__ = ["Touchline", "TouchlineError", "connect"]


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that `touchline --help` does not pay for SQLAlchemy."""
    if name in __all__:
        from touchline.api import client

        return getattr(client, name)
    raise AttributeError(name)
