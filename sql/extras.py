"""Heavy libraries are installed, and loaded, only by those who need them."""

from importlib.util import find_spec

from touchline.sql.errors import TouchlineError

_MODULES = {"parquet": "pyarrow", "pressure": "numpyro", "tracking": "kloppy", "deep": "torch"}


def require_extra(extra: str, purpose: str) -> None:
    if not find_spec(_MODULES[extra]):
        raise TouchlineError(
            f"{purpose} needs the extra: pip install '.[{extra}]' in Touchline's folder"
        )
