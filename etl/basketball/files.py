"""A basketball file, of whichever kind."""

from collections.abc import Iterable

from touchline.etl.basketball import frame_table, play_by_play, sportvu
from touchline.etl.columnar import read_table
from touchline.etl.documents import Document
from touchline.etl.games import Game
from touchline.etl.readers.formats import Format
from touchline.etl.readers.json_syntax import as_utf8


def read(document: Document) -> Iterable[Game]:
    if as_utf8(document.data[:1024], errors="ignore").lstrip().startswith(b"{"):
        return [sportvu.read_game(document.data)]
    table = read_table(document, [play_by_play.LAYOUT, frame_table.LAYOUT])
    return (play_by_play if table.layout is play_by_play.LAYOUT else frame_table).read_games(table)


FORMAT = Format("basketball", set(), read)
