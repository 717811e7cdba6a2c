"""A folder for each provider of football events. Nothing after its interpreter knows a provider."""

from pkgutil import resolve_name

from touchline.etl.provider import Provider
from touchline.etl.providers import via_kloppy

# When two providers have the same match, the earlier one here counts, and its names are shown.
_FOLDERS = [
    "opta",
    "statsperform",
    "whoscored",
    "statsbomb",
    "wyscout",
]
_RECORDS: list[Provider] = [resolve_name(f"{__name__}.{folder}:PROVIDER") for folder in _FOLDERS]
PROVIDERS = {provider.name: provider for provider in [*_RECORDS, *via_kloppy.PROVIDERS]}


def rank_of(provider: str) -> int:
    """The provider's place in the order of preference, from 0."""
    return list(PROVIDERS).index(provider)
