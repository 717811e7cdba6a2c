"""Files that kloppy parses for us."""

import gc
import warnings
from collections.abc import Sequence
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import Any

from touchline.core.errors import TouchlineError
from touchline.core.extras import require_extra
from touchline.etl.feed import FeedError


def load_with_kloppy(
    loaders: dict[str, str], provider: str, files: Sequence[Path], **options: Any
) -> Any:
    """Call kloppy's loader for the provider. Any failure of kloppy's becomes a FeedError.

    `loaders` has each provider's, such as "sportec.load_event". It takes `files` in their order.
    """
    require_extra("tracking", "Reading with kloppy")
    if provider not in loaders:
        raise TouchlineError(f"{provider!r} is none of {', '.join(loaders)}")
    module, name = loaders[provider].split(".")
    load = getattr(import_module(f"kloppy.{module}"), name)
    parameters = signature(load).parameters.values()
    takes = [p for p in parameters if "FileLike" in str(p) or "Source" in str(p)]
    required = sum(p.default is p.empty for p in takes)
    if not required <= len(files) <= len(takes):
        raise TouchlineError(f"{provider} takes these files: {', '.join(p.name for p in takes)}")
    given = [sorted(file.iterdir()) if file.is_dir() else file for file in map(Path.resolve, files)]
    gc.disable()  # millions of small objects, none of them garbage
    try:
        with warnings.catch_warnings(action="ignore"):
            return load(*given, coordinates="kloppy", **options)
    except Exception as error:
        names = ", ".join(file.name for file in files)
        expected = ", ".join(p.name for p in takes[: len(files)])
        cause = f"kloppy cannot read {names} as {provider}'s {expected}"
        raise FeedError(f"{cause} ({type(error).__name__}: {error})") from None
    finally:
        gc.enable()
