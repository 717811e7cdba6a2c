"""Coverage-guided fuzzing of every reader that we wrote: `make fuzz`, or `make fuzz EACH=60`.

A reader may refuse a file, with a TouchlineError. Any other exception, a number that NumPy cannot
cast, or a file that takes seconds is a fault, and its input is kept in build/fuzz.
"""

import io
import json
import logging
import random
import re
import subprocess
import sys
import tarfile
import tempfile
import time
import traceback
import warnings
import zipfile
from contextlib import redirect_stderr
from importlib.resources import files
from pathlib import Path

import atheris
import pandas as pd

from touchline.etl.providers import PROVIDERS

with (
    redirect_stderr(io.StringIO()),
    atheris.instrument_imports(include=["touchline"], enable_loader_override=False),
):
    from support.docs import blocks
    from support.feeds import opta, sportvu, statsbomb, tracking, whoscored, wyscout
    from support.feeds.basketball import frame_table
    from support.feeds.hockey import GAME, event_table
    from touchline.core.errors import TouchlineError
    from touchline.demo.simulate import simulate
    from touchline.etl.documents import Document, open_documents
    from touchline.etl.feed import MatchEvents, SeparateSheet
    from touchline.etl.imports import clubs, figures, odds
    from touchline.etl.linking.aliases import read_aliases
    from touchline.etl.loading.fixtures import find_fixtures
    from touchline.etl.match.building import build_match
    from touchline.etl.match.columns import EventColumns
    from touchline.etl.providers.via_kloppy import LOADERS
    from touchline.etl.providers.via_kloppy.reader import read_dataset
    from touchline.etl.syntax.kloppy_files import load_with_kloppy
    from touchline.sql.copy import encode_columns
    from touchline.systems.basketball.models import sketch
    from touchline.systems.basketball.readers import files as basketball_files
    from touchline.systems.basketball.readers.possessions import Tape, possession_columns
    from touchline.systems.basketball.readers.segmentation import segment_game
    from touchline.systems.basketball.tables import possessions
    from touchline.systems.hockey.readers import files as hockey_files
    from touchline.systems.hockey.readers.salaries import read_salaries
    from touchline.systems.passes.readers import freeze_frames
    from touchline.systems.pressure.pairs import read_pairs

FAULTS = Path("build/fuzz")
DATAFACTORY = files("kloppy") / "tests" / "files" / "datafactory_events.json"
SLOW_SECONDS = 3
TOKEN = re.compile(rb'[^\s",:;<>=\[\]{}]+')
ODD = b"0 -1 -0.5 1e999 nan inf 99999999999999999999 32768 null true [] {} 0001-01-01".split()
ODD += [b"", b'"', b"\0", b"\xff", "\N{SUPERSCRIPT TWO}".encode(), b"9999-12-31"]


def feed(seed, sheets=None, name="7"):
    sheet = sheets and next(c.sheet for c in opta.read(sheets) if isinstance(c, SeparateSheet))

    def read(data):
        for match in (contents := opta.read(data, name, competition="A", season="2030")):
            if not isinstance(match, MatchEvents):
                continue
            beside = (c.sheet for c in contents if isinstance(c, SeparateSheet))
            found = match.clues and find_fixtures({0: match.clues}, {}, {})[0]
            if own := match.header or sheet or found or next(beside, None):
                build_match(
                    PROVIDERS[match.provider].interpret, EventColumns(match.events), own, None
                )

    return read, seed


def through_kloppy(path):
    dataset = load_with_kloppy(LOADERS, "datafactory", [path])
    match, _ = read_dataset(dataset, "A", "2030", None)
    events = EventColumns(match.events)
    return build_match(PROVIDERS[match.provider].interpret, events, match.header, None).findings


def games(reader, seed):
    def read(data):
        for game in reader.read(Document("game", data, None)):
            for table, columns in game.parts.items():
                encode_columns(table, {**columns, "game_id": 0})

    return read, seed if isinstance(seed, bytes) else seed.to_csv(index=False).encode()


def cutting(tracking, plays):
    """Play-by-play against a game's tracking, which meet only after both are stored."""
    [game] = basketball_files.read(Document("game", tracking, None))
    players, tapes = game.parts.values()
    at = (tapes["xs"].items + 1j * tapes["ys"].items).reshape(-1, 11)[: tapes["frames"][0]]
    heights = tapes["heights"].items[: len(at)]
    tape = Tape(1, 720, tapes["player_numbers"].items[:10], at, heights, heights)

    def read(data):
        for log in basketball_files.read(Document("log", data, None)):
            [part] = log.parts.values()
            if segments := list(segment_game([tape], pd.DataFrame(part), pd.DataFrame(players))):
                encode_columns(possessions, possession_columns(segments) | {"game_id": 0})

    return read, plays.to_csv(index=False).encode()


def file(folder, reader, seed):
    def read(data):
        (folder / "input").write_bytes(data)
        list(reader(folder / "input"))

    return read, seed if isinstance(seed, bytes) else seed.encode()


def targets(folder):
    simulate(folder, 1, 2)
    f24 = opta.f24(
        *opta.WORKED_EXAMPLE, opta.event(101, 18), opta.event(112, 19), opta.event(203, 16)
    )
    moves = [wyscout.event(101, 85, tags=[1801]), wyscout.event(202, 100, tags=[101])]
    passes = [statsbomb.event(101, 30, [60, 40], **{"pass": {"end_location": [70, 40]}})]
    keyed = {row["id"]: row | {"match_id": 7} for row in json.loads(statsbomb.events_file(*passes))}
    v3_moves = [
        wyscout.v3_event(104, "pass", "cross", to=(90, 50)),
        wyscout.v3_event(109, "duel", "aerial_duel", aerialDuel={"firstTouch": True}),
        wyscout.v3_event(109, "shot", shot={"isGoal": True, "goalZone": "gt"}),
        wyscout.v3_event(204, "infraction", infraction={"redCard": True}),
    ]
    inner, archive = io.BytesIO(), io.BytesIO()
    with tarfile.open(fileobj=inner, mode="w:gz") as tar:
        tar.addfile(tarfile.TarInfo("a.xml"), io.BytesIO())
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("b.tar.gz", inner.getvalue())
    frames = tracking.as_table(tracking.simulate(1, 0.5)).query("event < 3")
    whole_game, plays, _ = sportvu.simulate(1, 8)
    game = json.loads(whole_game)
    game["events"] = [game["events"][0] | {"moments": game["events"][0]["moments"][:60:5]}]
    prices = "Player,Team,Born,Value,Wage,Contract,Season\n"
    prices += "A B,X,01/02/1990,7.5m,1.000,2028,17/18\n"
    prices += "C,Y,13/02/90,5k,2.5,June 30 2029,2017"
    days = pd.to_datetime(["2026-08-09", "2026-08-13"], utc=True)
    played = pd.DataFrame({"team": ["A", "B"], "day": days})
    return {
        "f24": feed(f24),
        "f7": feed(next(folder.glob("*matchresults.xml")).read_bytes()),
        "f40": feed(next(folder.glob("*squads.xml")).read_bytes()),
        "ma3": feed(opta.as_ma3(io.BytesIO(f24))),
        "ma3-bare": feed(
            opta.as_bare_ma3(io.BytesIO(f24), {"total": (0, 1)}), name="2030-08-17_A - B.json"
        ),
        "ma1": feed(opta.as_ma1(io.BytesIO(f24))),
        "fixtures": feed(blocks("docs/feeds.md", "csv")[0].encode()),
        "f1": feed(opta.F1),
        "f24-json": feed(opta.as_packed(f24)),
        "f7-json": feed(opta.as_packed(next(folder.glob("*matchresults.xml")).read_bytes())),
        "whoscored": feed(whoscored.as_json(f24)),
        "whoscored-page": feed(whoscored.as_page(f24)),
        "wyscout-api": feed(wyscout.api_file(json.loads(wyscout.events_file(*moves)))),
        "wyscout-v3": feed(wyscout.v3_file(*v3_moves)),
        "statsbombpy": feed(json.dumps(keyed).encode(), json.dumps(statsbomb.MATCHES).encode()),
        "kloppy": file(folder, through_kloppy, DATAFACTORY.read_bytes()),
        "wyscout": feed(wyscout.events_file(*moves), wyscout.matches_file()),
        "wyscout-matches": feed(
            wyscout.matches_file(substitutions=[{"playerIn": 112, "playerOut": 101, "minute": 60}])
        ),
        "wyscout-players": feed(wyscout.players_file({101: "GK", 102: "MD"})),
        "statsbomb": feed(statsbomb.events_file(*passes), json.dumps(statsbomb.MATCHES).encode()),
        "statsbomb-matches": feed(json.dumps(statsbomb.MATCHES).encode()),
        "archive": file(folder, open_documents, archive.getvalue()),
        "odds": file(
            folder,
            odds.read_odds,
            "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,B365H,B365D,B365A\nE0,13/08/17,A,B,1,0,1.5,4,6.5\n",
        ),
        "prices": file(
            folder,
            lambda path: figures.read_figures(path, "price", figures.ImportOptions()),
            prices,
        ),
        "positions": file(
            folder,
            lambda path: figures.read_figures(path, "position", figures.ImportOptions()),
            'Player,Team,Position,Season\nA B,X,Left-Back,17/18\nC,Y,"10, RW",2018\n',
        ),
        "clubs": file(folder, clubs.read_club_facts, blocks("docs/pressure.md", "csv")[0]),
        "pairs": file(
            folder,
            lambda path: read_pairs(path, played),
            "more_team,more_date,less_team,less_date\nA,2026-08-09,B,13/08/26\n",
        ),
        "aliases": file(folder, read_aliases, blocks("docs/linking.md", "csv")[0]),
        "salaries": file(
            folder,
            lambda path: read_salaries(path, None),
            "player_id,season,salary,position\n8,2018,1.5m,D\n",
        ),
        "freeze-frames": games(freeze_frames, frames),
        "parquet": games(freeze_frames, frames.to_parquet()),
        "nhl": games(hockey_files, pd.DataFrame(GAME)),
        "hockey-table": games(hockey_files, event_table()),
        "sportvu": games(basketball_files, json.dumps(game).encode()),
        "nba-plays": cutting(whole_game, plays),
        "frame-table": games(basketball_files, frame_table()),
        "sketch": (
            lambda data: sketch.as_possession(sketch.read_sketch(data)),
            blocks("docs/basketball.md", "json")[0].encode(),
        ),
    }


def mutate(data, most, seed):
    """Random bytes seldom get past a parser, so most changes are to one value, or to one line."""
    chance, tokens = random.Random(seed), list(TOKEN.finditer(data))
    if not tokens or chance.random() < 0.25:
        return atheris.Mutate(data, most)
    token, other = chance.choice(tokens), chance.choice(ODD + [chance.choice(tokens)[0]] * 8)
    if chance.random() < 0.15:
        return data.replace(token[0], other)[:most]
    if chance.random() < 0.15:
        lines = data.splitlines(True)
        start = chance.randrange(len(lines))
        return b"".join(lines[:start] + lines[start + chance.choice([-1, 1, 5, 1000]) :])[:most]
    return (data[: token.start()] + other + data[token.end() :])[:most]


def fuzz(name, seconds, folder):
    read, seed = targets(folder)[name]
    read(seed)
    (corpus := folder / "corpus").mkdir()
    (corpus / "seed").write_bytes(seed)
    warnings.filterwarnings("error", "(invalid value|overflow) encountered in cast")
    logging.disable()

    def attempt(data):
        start, fault = time.monotonic(), None
        try:
            read(data)
        except TouchlineError:
            pass
        except Exception as error:
            ours = [
                f for f in traceback.extract_tb(error.__traceback__) if "touchline" in f.filename
            ]
            fault = (
                f"{type(error).__name__}-{Path(ours[-1].filename).stem}-{ours[-1].lineno}"
                if ours
                else type(error).__name__
            )
            cause = str(error)[:100]
        if not fault and time.monotonic() - start > SLOW_SECONDS:
            fault = cause = "slow"
        if fault and not (kept := FAULTS / f"{name}-{fault}").exists():
            kept.write_bytes(data)
            print(f"  {kept}: {cause!r}", flush=True)

    options = [
        f"-max_total_time={seconds}",
        "-seed=1",
        f"-max_len={2 * len(seed)}",
        "-len_control=0",
    ]
    atheris.Setup(
        [name, str(corpus), *options, f"-artifact_prefix={FAULTS}/{name}-"],
        attempt,
        custom_mutator=mutate,
    )
    atheris.Fuzz()


with tempfile.TemporaryDirectory() as scratch:
    seconds, *names = sys.argv[1:]
    if names[:1] == ["--one"]:
        fuzz(names[1], seconds, Path(names[2]))
    FAULTS.mkdir(parents=True, exist_ok=True)
    for old in FAULTS.iterdir():
        old.unlink()
    for name in names or targets(Path(scratch)):
        command = [sys.executable, "-m", __spec__.name, seconds, "--one", name, f"{scratch}/{name}"]
        done = subprocess.run(command, stderr=subprocess.PIPE, text=True, errors="replace")
        print(name, *re.findall(r"Done \d+ runs", done.stderr) or [done.stderr[-600:]], flush=True)
sys.exit(any(FAULTS.iterdir()))
