"""Heavy libraries are installed, and loaded, only by those who need them."""

from importlib.metadata import requires
from importlib.util import find_spec

from touchline.core.errors import TouchlineError

_MODULES = {"parquet": "pyarrow", "pressure": "numpyro", "tracking": "kloppy", "deep": "torch"}


def require_extra(extra: str, purpose: str) -> None:
    """Raise unless this extra is installed, saying that `purpose` needs it.

    The message names the library, since whoever installed a wheel has no folder to install from.
    """
    if not find_spec(module := _MODULES[extra]):
        needs = (line.partition(";")[0] for line in requires("touchline") or [])
        wanted = next((need for need in needs if need.startswith(module)), module)
        raise TouchlineError(f"{purpose} needs the extra {extra!r}: pip install '{wanted}'")
