"""Small networks on simulated games, and the sketching page in a real browser."""

import json
import os
import shutil
import subprocess
from dataclasses import replace
from http.client import HTTPConnection

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from support.database import TOUCHLINE
from support.docs import blocks, run_examples
from support.feeds.sportvu import CLUMSY, ENDINGS, LAZY
from touchline.core.errors import TouchlineError
from touchline.systems.basketball.models.deephoops import BLIND_SPOT, UNKNOWN, DeepHoops, Windows
from touchline.systems.basketball.models.ghosts import KNOWN_FRAMES, Ghosts, Span
from touchline.systems.basketball.models.micro_actions import micro_actions
from touchline.systems.basketball.models.possession import Possession
from touchline.systems.basketball.possessions import read_possessions
from touchline.systems.basketball.vocabulary import DEFENCE
from touchline.systems.shared.model_store import load

pytestmark = pytest.mark.slow

[PLAY] = map(json.loads, blocks("docs/basketball.md", "json"))


@pytest.fixture(scope="module")
def models(trained):
    with trained.engine.connect() as connection:
        deephoops = DeepHoops.from_stored(load(connection, "basketball", "deephoops"))
        ghosts = Ghosts.from_stored(load(connection, "basketball", "ghosts"))
        return deephoops, ghosts, read_possessions(connection, range(1, 7))


def scores(db, model, measure):
    return (
        db.basketball.scores()
        .query("model == @model and measure == @measure")
        .set_index("candidate")
        .value
    )


def test_deephoops_recovers_all_five_endings(trained):
    skill = scores(trained, "deephoops", "sampled_brier_skill")
    assert set(skill.index) == {"all", "null", *ENDINGS} and skill.min() > 0.15
    assert scores(trained, "deephoops", "brier_skill")["all"] > 0.3


def test_the_correction_undoes_the_under_sampling(models):
    model, _, possessions = models
    windows = Windows(possessions, model.learned["players"])
    rows = windows.labels != UNKNOWN
    share = (windows.labels[rows] > 0).mean()
    corrected, raw = (1 - model.chances(windows, it)[rows, 0].mean() for it in (True, False))
    assert corrected == pytest.approx(share, rel=0.2) and raw > 1.5 * share


def test_nothing_in_the_blind_spot_moves_expected_points(models):
    model, _, (possession, *_) = models
    positions = possession.positions.copy()
    positions[-BLIND_SPOT:] = 0
    one, other = (
        model.expected_points([it])[0]
        for it in (possession, replace(possession, positions=positions, terminal=4))
    )
    assert (one == other).all()


def test_expected_points_fall_before_a_turnover_and_rise_before_a_drive(trained):
    last = dict(
        trained.rows("""
        select terminal_action,
            avg(expected_points[cardinality(expected_points)] - expected_points[5])
        from basketball_possessions group by 1
    """)
    )
    assert last["turnover"] < -0.1 and last["shooting_foul"] > 0.1


def test_swapping_the_clumsy_player_out_saves_turnovers(trained):
    him, other = trained.basketball.what_if(f"nba:{CLUMSY}", "AAA No3").itertuples()
    assert him.turnover > other.turnover and him.points < other.points
    assert len(trained.basketball.similar("AAA No3", limit=20)) == 11


def test_a_pass_a_screen_and_a_cut_are_found():
    positions = np.tile(
        np.array([-25, -25, -18 + 18j, -20 - 3j, -20j, 22j, -21, -14 + 14j, -12, -15j, 17j]),
        (40, 1),
    )
    positions[:10, 1] += 1.5j * np.arange(10)[::-1]  # past the screen that 3 sets on his guard
    positions[:, 0] = positions[:, 1]
    positions[20:, 4] *= np.linspace(1, -1.5, 20).clip(0.2)
    holders = np.repeat([1, 0, 2], [30, 3, 7])
    found = micro_actions(Possession(positions, holders, 0 * holders, 0 * holders))
    assert {(it.action, it.attacker + 1) for it in found} == {
        ("pass", 1),
        ("screen", 3),
        ("cut", 4),
    }


def test_ghosts_beat_both_simple_defences(trained):
    for seconds in (2, 5):
        assert scores(trained, "ghosts", f"feet_over_{seconds}s").idxmin() == "ghosts"


def test_ghosts_know_the_defence_only_at_the_start_and_whatever_its_order(models):
    _, ghosts, (possession, *_) = models
    positions, order = possession.positions.copy(), np.array([0, 3, 1, 2, 5, 4, 10, 9, 8, 7, 6])
    positions[KNOWN_FRAMES:, DEFENCE] = 0
    context = {
        name: getattr(possession, name)[order[1:] - 1] for name in ("fouls", "minutes_played")
    }
    one, other = ghosts.roll_out(
        [
            Span(it, 0, 20)
            for it in (possession, replace(possession, positions=positions[:, order], **context))
        ]
    )
    assert one == pytest.approx(other[:, ::-1], abs=1e-3)


def test_the_lazy_defender_is_furthest_from_his_ghost_and_concedes_most(trained):
    for measure in ("ghost_distance", "points_above_ghost"):
        assert trained.basketball.defenders(measure).player.iloc[-1] == f"AAA No{LAZY % 100}"


def test_clips_chosen_by_outcome_never_reach_deephoops(db, nba, caplog):
    db.basketball.ingest(*(nba[0] / name for name in ("0.json", "0.csv", "1.json", "1.csv")))
    db.execute("update store.basketball_games set is_selected = true")
    assert db.basketball.fit(steps=1).fitted == [("basketball", "ghosts")]
    assert "Not training deephoops" in caplog.text
    assert db.value("select count(points_above_ghost) from basketball_ratings") == 0


def test_ghosts_follow_a_sketch(trained):
    response = trained.basketball.sketch(PLAY)
    frames = np.array(response["frames"]) @ [1, 1j]
    cutter = PLAY["passes"][-1]["to"]
    assert response["holders"][-1] == cutter and 0 < response["expected_points"][-1] < 3
    assert frames[-1, cutter] == pytest.approx(complex(*PLAY["players"][cutter - 1]["route"][-1]))
    assert (
        abs(frames[-1, DEFENCE] - frames[-1, cutter]).min()
        < 6
        < abs(frames[0, DEFENCE] - frames[-1, cutter]).max()
    )
    with pytest.raises(TouchlineError, match=r"\$\.passes\[0\]\.to"):
        trained.basketball.sketch(PLAY | {"passes": [{"at": 1, "to": 6}]})


def test_the_page(trained, nba, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOUCHLINE_DATABASE_URL", trained.url)
    (tmp_path / "play.json").write_text(json.dumps(PLAY))
    names = {"nba/": str(nba[0]), "NAME": "AAA No1", "OTHER": "BBB No2", "GAME_ID": "1"}
    run_examples(trained, "docs/basketball.md", names | {"touchline basketball sketch": "true"})
    assert Image.open(tmp_path / "play.gif").n_frames > 15 and (tmp_path / "points.png").exists()


@pytest.fixture(scope="module")
def address(trained):
    command = [*TOUCHLINE, "basketball", "sketch", "--port", "0"]
    with subprocess.Popen(
        command, env=os.environ | trained.env, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server.stderr.readline().split()[2]
        finally:
            server.terminate()


@pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium on PATH")
def test_a_coach_draws_a_play_in_a_browser(address):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, errors = browser.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)

        def drag(*points, answers):
            box = page.locator("#court").bounding_box()
            for number, (x, y) in enumerate(points):
                page.mouse.move(
                    box["x"] + (x - 46) / 49 * box["width"],
                    box["y"] + (y + 1) / 52 * box["height"],
                    steps=6,
                )
                if not number:
                    page.mouse.down()
            page.mouse.up()
            expect(page.locator("body")).to_have_attribute("data-answers", str(answers))

        def ghosts():
            page.locator("#time").press("End")
            return page.locator("#ghosts").inner_html()

        expect(page.locator("#ghosts circle")).to_have_count(5)
        standing, worth = ghosts(), page.locator("#points").inner_text()
        page.locator("#time").press("Home")
        drag((70, 7), (80, 12), (87, 22), answers=2)
        assert ghosts() != standing
        page.get_by_label("pass to another").check()
        drag((62, 25), (87, 22), answers=3)
        assert float(page.locator("#points").inner_text()) != float(worth)
        with page.expect_download() as saved:
            page.get_by_text("Save as JSON").click()
        assert json.loads(saved.value.path().read_text())["passes"][0]["to"] == 2
        page.get_by_text("Undo").click()
        expect(page.locator("#drawing .pass")).to_have_count(0)
        assert not errors and page.locator("#error").inner_text() == ""


def test_the_server_answers_only_its_own_page(address):
    def status(**headers):
        connection = HTTPConnection(address.split("/")[2])
        connection.request(
            "POST", "/", json.dumps(PLAY), {"Content-Type": "application/json"} | headers
        )
        return connection.getresponse().status

    assert address.startswith("http://127.0.0.1:") and status() == 200
    assert status(Host="elsewhere.example") == 403
    assert status(**{"Content-Type": "text/plain"}) == 400
