import json
import re

import numpy as np
import pandas as pd
import pytest
from lxml import html

from support.docs import blocks, filled, run_examples
from support.pressure import choker_of, write_pairs
from touchline.analytics import scope
from touchline.core.errors import TouchlineError
from touchline.demo.simulate import simulate
from touchline.etl.loading.matches import remove_match
from touchline.systems.pressure import pregame, ratings
from touchline.systems.pressure.vocabulary import LEVELS

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def studied(new_database, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nerves")
    # So short a season hides some seeds' chokers; the benchmark plays whole ones.
    truth = simulate(folder, seed=10, teams=12, nerves=9)
    with new_database() as db:
        db.run(folder)
        done = db.cli("pressure", "--format=json")
        assert "by the formula" in done.stderr
        yield db, truth, pd.DataFrame(json.loads(done.stdout))


def games_of(db):
    with db.engine.connect() as connection:
        return pregame.games(connection, scope.rated_matches(connection))


def test_the_choker_is_found_and_hardly_anybody_else(studied):
    _, truth, rows = studied
    assert (rows.player[0], rows.aspect[0], rows.verdict[0]) == (
        choker_of(truth).name,
        "execution",
        "chokes",
    )
    assert (rows.verdict[rows.player != rows.player[0]] != "within noise").sum() <= 1


def test_levels_split_actions_and_minutes_without_losing_any(studied):
    db = studied[0]
    levels = db.sql("select * from pressure_ratings where aspect = 'contribution' and type = 'all'")
    shares = levels.groupby("level").actions.sum() / levels.actions.sum()
    assert list(shares[LEVELS]) == pytest.approx([0.2, 0.6, 0.2], abs=0.02)
    whole = db.sql("select * from outfield_ratings where metric = 'vaep'").set_index("player_id")
    summed = (
        levels.assign(total=levels.value * levels.minutes / 90)
        .groupby("player_id")[["minutes", "total"]]
        .sum()
    )
    whole = whole.loc[summed.index]
    assert list(summed.minutes) == pytest.approx(list(whole.minutes), rel=0.01)
    assert np.median((summed.total - whole.per90 * whole.minutes / 90).abs()) < 1e-9
    assert levels.percentile.between(0, 100).all() and (levels.low < levels.high).all()


def test_noise_alone_makes_no_verdict():
    random = np.random.default_rng(1)
    actions = pd.DataFrame(random.standard_t(4, (90_000, 3)), columns=ratings.ASPECTS)
    actions = actions.assign(
        player_id=actions.index % 300, competition="First", season="2020", type="pass"
    )
    actions["level"] = random.choice(LEVELS, len(actions), p=[0.2, 0.6, 0.2])
    keys = ["player_id", "competition", "season"]
    minutes = (5.0 * actions.groupby([*keys, "level"]).size()).reset_index(name="minutes")
    levels = ratings.by_level(
        actions, minutes, actions[keys].drop_duplicates().assign(position="CM")
    )
    found = ratings.differences(levels).query("type == 'all'")
    assert len(found) == 900 and (found.verdict != "within noise").sum() <= 1
    assert ((found.low < 0) & (found.high > 0)).mean() == pytest.approx(0.8, abs=0.04)


def test_many_types_of_action_do_not_make_more_false_verdicts():
    random = np.random.default_rng(1)
    index = pd.MultiIndex.from_product(
        [range(100), ratings.ASPECTS, [f"type {n}" for n in range(30)], ["high", "normal"]],
        names=["player_id", "aspect", "type", "level"],
    )
    levels = pd.DataFrame({"total": random.normal(0, 10, len(index))}, index).reset_index()
    levels = levels.assign(competition="A", season="2020", position="CM", exposure=100, error=0.1)
    assert (ratings.differences(levels).verdict != "within noise").sum() <= 1


def test_questions_charts_and_the_report(studied, tmp_path):
    db, truth, _ = studied
    choker = choker_of(truth).name
    assert "chokes" in db.cli("pressure", "player", choker).stdout
    others = db.replacements(choker, position="CM", limit=5)
    assert len(others) == 5 and others.distance.is_monotonic_increasing
    calm = db.replacements(others.player[0], position="CM", limit=99).set_index("player")
    assert calm.pressure_distance[choker] > calm.pressure_distance.quantile(0.75)
    assert others.player[0] in db.cli("pressure", "replace", choker, "--position=CM").stdout

    [game] = json.loads(db.cli("pressure", "games", "--limit=1", "--format=json").stdout)
    assert game["played_on"] > "2025-12" and game["method"] == "formula"
    db.cli("pressure", "chart", game["match_id"], tmp_path / "match.png")
    assert (tmp_path / "match.png").read_bytes()[1:4] == b"PNG"
    assert (
        "no win probabilities"
        in db.cli("pressure", "chart", 999, tmp_path / "no.svg", status=1).stderr
    )
    db.report(tmp_path / "report.html")
    section = html.parse(tmp_path / "report.html").getroot().get_element_by_id("pressure")
    assert section.find(".//td").text == choker and len(section.findall(".//img")) == 3
    assert re.search(r"Of \d+ differences, [1-9] are more than noise", section.text_content())


def test_the_ranker_recovers_a_planted_order(studied, tmp_path):
    db, query = studied[0], "select * from game_pressure order by match_id, is_home"
    before = db.sql(query)
    planted, _ = write_pairs(tmp_path / "pairs.csv", before, 400)
    db.pressure(pairs=tmp_path / "pairs.csv")
    after = db.sql(query)
    assert set(after.method) == {"ranker"}
    assert (
        planted.corr(after.pressure, "spearman") > 0.85 > planted.corr(before.pressure, "spearman")
    )

    with (tmp_path / "pairs.csv").open("a") as stream:
        stream.write(f"\n{before.team[0]},2020-01-01,{before.team[0]},2020-01-01")
    with pytest.raises(TouchlineError, match=r"line 402: .* has no match on 2020-01-01"):
        db.pressure(pairs=tmp_path / "pairs.csv")


def test_the_page(studied, tmp_path, monkeypatch):
    db, truth, _ = studied
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOUCHLINE_DATABASE_URL", db.url)
    home, away = (club.name for club in truth.clubs[:2])
    names = {"NAME": choker_of(truth).name, "HOME": home, "AWAY": away, "TEAM": away}
    names["MATCH_ID"] = str(db.value("select min(match_id) from matches"))
    (tmp_path / "clubs.csv").write_text(
        filled(blocks("docs/pressure.md", "csv")[0], names), "utf-8"
    )
    run_examples(db, "docs/pressure.md", names, already_run=[["pressure"]])


def test_imported_context_reaches_the_right_games(db, league, tmp_path):
    db.run(league[0])
    plain = games_of(db)
    first, second = plain[plain.is_home & (plain.team == plain.team[0])].iloc[:2].itertuples()
    values = "\n".join(f"{club.name};;{10**n}m;;;" for n, club in enumerate(league[1].clubs))
    (tmp_path / "clubs.csv").write_text(
        f"Club;Date;Squad value;Rival;Attendance;Coach since\n{values}\n"
        f"{first.team};{first.day:%Y-%m-%d};;{first.opponent};10000;\n"
        f"{first.team};{second.day:%Y-%m-%d};;;30000;{second.day:%Y-%m-%d}"
    )
    db.cli("import", "clubs", tmp_path / "clubs.csv")
    games = games_of(db)
    assert games.is_rivalry.sum() == 4 and games.is_rivalry[first.Index]
    assert (games.crowd[first.Index], games.crowd[second.Index], games.crowd.count()) == (1, 1.5, 4)
    assert games.coach_days[second.Index] == 0 and np.isnan(games.coach_days[first.Index])
    ambitions = games.groupby("team").ambition.agg(set)
    assert [ambitions[club.name] for club in league[1].clubs[::-1]] == [
        {a} for a in pregame.AMBITIONS
    ]
    assert pregame.by_formula(games)[first.Index] > pregame.by_formula(plain)[first.Index] + 0.05


def test_what_is_at_stake_owes_nothing_to_the_match_or_to_later_ones(db, league):
    db.run(league[0])
    before = games_of(db)
    day = before.day.unique()[3]
    with db.engine.begin() as connection:
        for match_id in before.match_id[before.day > day].unique().tolist():
            remove_match(connection, match_id)
    db.execute("update store.matches set home_goals = 9 where kickoff_at > %s", day)
    after = games_of(db)
    assert len(after) == 16 and after.importance.max() > 0
    pd.testing.assert_frame_equal(after[pregame.FEATURES], before[pregame.FEATURES][:16])
    assert "needs 20 matches" in db.cli("pressure", status=1).stderr
