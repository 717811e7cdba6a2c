"""Stats Perform: MA3 and MA1 files, which have ids of their own and code events as Opta does."""

from touchline.etl.provider import Provider
from touchline.etl.providers.opta.interpreter import interpret
from touchline.etl.providers.statsperform import fixtures_sheet, reader

PROVIDER = Provider(
    reader.PROVIDER_NAME,
    [*reader.FORMATS, *fixtures_sheet.FORMATS],
    interpret,
    "These MA3 files have no matchInfo, and nothing yet shows which team was at home. Load their "
    "MA1, a fixtures sheet, or more matches in files named like `2026-02-21_Home - Away.json`.",
)
