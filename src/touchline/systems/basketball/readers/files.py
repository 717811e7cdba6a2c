"""A basketball file, of whichever kind."""

from collections.abc import Iterable

from touchline.etl.documents import Document
from touchline.etl.provider import FeedFormat
from touchline.etl.syntax.json_syntax import as_utf8
from touchline.etl.tabular.reader import read_table
from touchline.systems.basketball.readers import frame_table, play_by_play, sportvu
from touchline.systems.shared.storing import Game


def read(document: Document) -> Iterable[Game]:
    """The games in a file of SportVU JSON, of NBA play-by-play, or in a generic frame table."""
    opening = as_utf8(document.data[:1024], errors="ignore").lstrip()
    if opening.startswith(b"{"):
        return [sportvu.read_game(document.data)]
    table = read_table(document, [play_by_play.TABLE, frame_table.TABLE])
    if table.format is play_by_play.TABLE:
        return play_by_play.read_games(table)
    return frame_table.read_games(table)


FORMAT = FeedFormat("basketball", set(), read)
