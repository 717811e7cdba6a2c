"""A user's table of fixtures, for MA3 files that have no matchInfo."""

from collections.abc import Iterator
from datetime import UTC, datetime, time

from touchline.core.names import season_name
from touchline.etl.documents import Document
from touchline.etl.feed import Content, FeedError, MatchSheet, SeparateSheet, Side
from touchline.etl.provider import TABLE, FeedFormat
from touchline.etl.providers.statsperform.reader import PROVIDER_NAME
from touchline.etl.tabular.formats import TableFormat

_TABLE = TableFormat(
    "a fixtures sheet",
    {
        "date": ["date", "match date"],
        "home": ["home", "home team"],
        "away": ["away", "away team"],
        "home_id": ["home_id", "home team id"],
        "away_id": ["away_id", "away team id"],
        "match_id": ["match_id", "file"],
        "competition": ["competition"],
        "season": ["season"],
    },
    # The last keeps out an odds file, which `import odds` is for.
    ["date", "home", "away", ["home_id", "away_id", "match_id", "competition"]],
    is_typed_by_hand=True,
)


def read(document: Document) -> Iterator[Content]:
    """A match sheet for each row. What the row leaves out, such as a team's id, is empty text."""
    from touchline.etl.tabular.reader import read_table  # which loads pandas

    try:
        table = read_table(document, [_TABLE])
    except FeedError as error:
        raise FeedError(
            f"is neither XML nor JSON. As a table: {error.cause}", error.place
        ) from None
    days = table.dates("date", needed=True)
    cells = {name: table.texts(name, needed=name in ("home", "away")) for name in _TABLE.headings}
    for line, day in enumerate(days):
        row = {name: column[line] for name, column in cells.items()}
        sheet = MatchSheet(
            "",
            row["competition"] or None,
            season_name(row["season"]),
            datetime.combine(day, time(), UTC),
            Side(row["home_id"], row["home"]),
            Side(row["away_id"], row["away"]),
        )
        match_id = row["match_id"].removesuffix(".json") or f"{day} {row['home']} v {row['away']}"
        yield SeparateSheet(PROVIDER_NAME, match_id, None, sheet)


FORMATS = [FeedFormat("a fixtures sheet", {TABLE, "date"}, read)]
