"""Opta: F24 events, F7 and F9 match sheets, and F40 squads."""

from touchline.etl.provider import Provider
from touchline.etl.providers.opta import f7, f24, f40
from touchline.etl.providers.opta.interpreter import interpret
from touchline.etl.providers.opta.syntax import PROVIDER_NAME

PROVIDER = Provider(PROVIDER_NAME, [*f24.FORMATS, *f40.FORMATS, *f7.FORMATS], interpret)
