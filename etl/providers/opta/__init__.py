"""Opta: F24 events, F7 and F9 match sheets, F1 results and F40 squads, as XML or JSON."""

from touchline.etl.provider import Provider
from touchline.etl.providers.opta import f1, f7, f24, f40, packed
from touchline.etl.providers.opta.interpreter import interpret
from touchline.etl.providers.opta.syntax import PROVIDER_NAME

_FORMATS = [*f24.FORMATS, *f40.FORMATS, *f7.FORMATS, *f1.FORMATS, *packed.FORMATS]
PROVIDER = Provider(PROVIDER_NAME, _FORMATS, interpret)
