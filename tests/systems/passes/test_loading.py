"""Both ways in end in the same frames, with the main pipeline's guarantees."""

import os
from pathlib import Path

import kloppy
import numpy as np
import pandas as pd
import pytest

from support.feeds import tracking
from touchline.etl.documents import Document
from touchline.etl.feed import FeedError
from touchline.sql.copy import encode_columns
from touchline.systems.passes.readers import freeze_frames, providers

pytestmark = pytest.mark.slow

SAMPLES = Path(kloppy.__file__).parent / "tests" / "files"


@pytest.fixture(scope="module")
def match():
    return tracking.simulate(5, 6)


@pytest.fixture(scope="module")
def table(match):
    return tracking.as_table(match).query("event < 60")


@pytest.fixture(scope="module")
def tracked(match, tmp_path_factory):
    return tracking.write_tracking(match, tmp_path_factory.mktemp("tracking"))


def stored(data):
    [game] = freeze_frames.read(
        Document("frames", data if isinstance(data, bytes) else data.encode(), None)
    )
    return [encode_columns(table, part | {"game_id": 0}) for table, part in game.parts.items()]


def test_tracking_gives_the_frames_of_the_true_kicks(db, match, tracked, tmp_path):
    events = tracking.write_opta(match, tmp_path)
    assert not db.passes.track(
        "secondspectrum", *tracked, events=events, event_provider="opta"
    ).loading.rejections
    tracking.as_table(match).to_parquet(tmp_path / "table.parquet")
    db.passes.run(tmp_path / "table.parquet")
    query = "select * from passes where game_id = %(id)s order by seq"
    found, truth = db.sql(query, id=1), db.sql(query, id=2)
    assert found.passer_id.tolist() == truth.passer_id.tolist()
    assert (abs(found.seconds - truth.seconds) < 0.15).mean() > 0.9
    assert (np.hypot(found.x - truth.x, found.y - truth.y) < 0.7).mean() > 0.9
    right = (found.target_id == truth.target_id).groupby(truth.is_completed).mean()
    assert found.is_inferred.mean() > 0.95 and right[True] > 0.9 and right[False] > 0.6


def test_another_matchs_events_are_refused(db, tracked, tmp_path):
    events = tracking.write_actions(tracking.simulate(6, 6), tmp_path)
    done = db.cli("passes", "track", "secondspectrum", *tracked, "--events", events, status=3)
    assert "are these the same match" in done.stderr
    assert db.value("select count(*) from rejected_files") == 1
    assert (
        "takes these files: meta_data, raw_data"
        in db.cli("passes", "track", "tracab", events, "--events", events, status=1).stderr
    )


@pytest.mark.parametrize(
    "sample",
    [
        "hawkeye hawkeye_1_1.football.samples.ball hawkeye_1_1.football.samples.centroids",
        "metrica epts_metrica_metadata.xml epts_metrica_tracking.txt",
        "metrica-csv metrica_home.csv metrica_away.csv",
        "pff pff_metadata_3812.json pff_rosters_3812.json pff_3812.jsonl",
        "signality signality_meta_data.json signality_p1_raw_data_subset.json "
        "signality_venue_information.json",
        "skillcorner skillcorner_meta_data.json skillcorner_v3_raw_data.jsonl",
        "sportec sportec_meta.xml sportec_positional.xml",
        "statsperform statsperform_tracking_ma1.json statsperform_tracking_ma25.txt",
        "tracab tracab_meta.xml tracab_raw.dat",
    ],
    ids=lambda sample: sample.split()[0],
)
def test_kloppys_own_samples_come_out_in_metres(sample):
    provider, *files = sample.split()
    at = providers.load_tracking(provider, [SAMPLES / file for file in files]).periods[1].players
    assert 15 < np.nanmax(abs(at.real)) < 60 and 5 < np.nanmax(abs(at.imag)) < 40


def test_a_table_as_people_save_it(table):
    clean = stored(table.to_csv(index=False))
    assert stored(table.to_parquet()) == clean
    assert (
        stored("Frames\n\n" + table.rename(columns=str.upper).to_csv(sep=";", decimal=",") + ";;\n")
        == clean
    )
    assert stored(table.sample(frac=1, random_state=1).to_csv().encode("utf-8-sig")) == clean


def test_either_way_of_playing_gives_the_same_frames(table):
    def xs(rows):
        [game] = freeze_frames.read(Document("", rows.to_parquet(), None))
        return list(game.parts.values())[1]["xs"].items

    towards = np.where(table.actor < 200, 1, -1)
    assert (xs(table.assign(x=-table.x)) == xs(table)).all()
    assert (xs(table.assign(x=table.x * towards)) == xs(table)).all()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: t.assign(x=t.x + 52.5, y=t.y + 34), "is not in metres from the centre spot"),
        (lambda t: t.assign(x=t.x / 105), "x is not in metres"),
        (
            lambda t: t.assign(y=t.y.astype(object).mask(t.index == 3, "far")),
            "line 5: y: 'far' is not a number",
        ),
        (lambda t: t.assign(action="cross"), "action 'cross' is none of pass, shot, other"),
        (lambda t: t.assign(is_completed=None), "is_completed is missing"),
        (lambda t: t.assign(actor=7), "actor '7' is not a player in this match"),
        (lambda t: t.assign(team="Hosts"), "two teams"),
        (lambda t: t.assign(event=1), "differs within one event"),
        (lambda t: pd.concat([t, t]), "is twice in one frame"),
        (lambda t: t.drop(columns="seconds"), "no row has the headings of a freeze-frame table"),
    ],
)
def test_a_fault_is_named(table, spoil, message):
    with pytest.raises(FeedError, match=message):
        stored(spoil(table).to_csv(index=False))


def test_a_match_is_replaced_whole_and_never_by_an_older_file(db, match, tmp_path):
    table, file = tracking.as_table(match), tmp_path / "match.csv"
    table.to_csv(file)
    (tmp_path / "notes.csv").write_text("nothing,of,use")
    assert "Games: 1 new" in db.cli("passes", "run", tmp_path, status=3).stderr
    assert not db.passes.run(tmp_path).fitted
    assert db.hockey.ingest(file).loading.rejections  # though the ledger knows it
    table[table.period == 1].to_csv(file)
    assert db.passes.run(file).loading.outcomes == {"replaced": 1}
    table.to_csv(old := tmp_path / "old.csv")
    os.utime(old, (0, 0))
    assert db.passes.run(old).loading.outcomes == {"older than the stored one": 1}
    assert db.rows("select distinct game_id, period from passes") == [(1, 1)]
    db.cli("passes", "remove", 1)
    db.passes.run(file)
    assert (
        db.value("select count(*) from pass_frames")
        == db.value("select count(*) from model_scores")
        == 0
    )
