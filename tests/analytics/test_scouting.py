import json

import numpy as np
import pandas as pd
import pytest
from scipy import spatial

from support.database import Database
from support.feeds.opta import as_ma3
from support.feeds.outside import players_of, write_players
from touchline.analytics.studies import Answer, study
from touchline.core.errors import TouchlineError
from touchline.sql.address import parse_url

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def winger(scouted):
    return scouted.top("W", season="2026", min_minutes=900).player[5]


@pytest.fixture(scope="module")
def priced(scouted, two_seasons, tmp_path_factory):
    """Everyone is priced by his rating, but for the best central midfielder, who is a gift."""
    rated = scouted.top(season="2026", min_minutes=0, limit=100).set_index("player")
    gem = scouted.top("CM", season="2026", min_minutes=900).player[0]
    value = (1e6 * np.exp(3 * rated.per90)).to_dict() | {gem: 1e5}
    columns = {
        "value": lambda player: round(value.get(player.name, 0)),
        "wage": lambda player: 1000 * player.shirt_number,
        "contract": lambda player: 2027 + player.shirt_number % 3,
    }
    file = write_players(tmp_path_factory.mktemp("prices") / "list.csv", two_seasons[1], **columns)
    scouted.import_prices(file, season="2026/27")
    return gem


def test_the_thesiss_neighbours_by_an_independent_reckoning(scouted, winger):
    profiles = (
        scouted.sql("""
        select player, type, per90 from player_season_type_ratings
        where metric = 'i21' and season = '2026/2027' and minutes >= 900 and position <> 'GK'
    """)
        .pivot(index="player", columns="type", values="per90")
        .fillna(0)
    )
    scores = ((profiles - profiles.mean()) / profiles.std()).dropna(axis=1)
    distances, rows = spatial.KDTree(scores).query(scores.loc[winger], 11)
    found = scouted.similar(winger.upper(), metric="i21", min_minutes=900)
    assert list(found.player) == list(scores.index[rows[1:]])
    assert list(found.distance) == pytest.approx(distances[1:])


def test_only_a_plain_question_changes_what_others_read(scouted, priced, winger):
    neighbours, gems = scouted.similar(winger, metric="i21"), scouted.bargains(metric="i21")
    stored = "select player from {} where metric = 'i21' and is_current order by rank"
    assert scouted.similar(winger, metric="i21", max_age=1).empty
    for options in ({"position": "CD"}, {"better": True}, {"limit": 3}, {"weights": {"shot": 9}}):
        scouted.similar(winger, metric="i21", **options)
    scouted.bargains(metric="i21", position="CD")
    assert scouted.column(stored.format("similar_players")) == list(neighbours.player)
    assert scouted.column(stored.format("bargains")) == list(gems.player)


def test_a_table_that_comes_out_empty_takes_its_old_rows_away(scouted):
    def ask(movers):
        rows = pd.DataFrame([{"pool": "p", "metric": "m"}])
        tables = {"team_impact": rows, "team_impact_movers": rows[:movers]}
        study(scouted.engine, lambda connection: Answer(tables, []))
        return scouted.value("select count(*) from team_impact_movers where pool = 'p'")

    assert [ask(1), ask(0)] == [1, 0]
    scouted.execute("delete from store.studies where pool = 'p'")


def test_everyones_neighbours_mostly_play_where_they_do(scouted):
    found = scouted.similar(limit=3, passes=True)
    positions = scouted.top(season="2026", min_minutes=0, limit=99).set_index("player").position
    assert found.like_player.nunique() > 50 and (found.like_player != found.player).all()
    assert (found.like_player.map(positions) == found.position).mean() > 0.8


def test_better_players_of_the_same_style(scouted, winger):
    own = scouted.player(winger).per90.iloc[-1]
    assert (
        scouted.similar(winger).per90.min() < own < scouted.similar(winger, better=True).per90.min()
    )


def test_adjusting_for_the_team_takes_out_most_of_the_coaching(scouted, two_seasons, winger):
    coaching = {club.name: club.coaching for club in two_seasons[1].clubs}

    def lift(is_adjusted):
        rows = scouted.similar(winger, team_adjusted=is_adjusted, min_minutes=0, limit=200)
        return np.polyfit(rows.team.map(coaching), rows.per90, 1)[0]

    assert abs(lift(True)) < 0.5 * lift(False)


def test_weights(scouted, two_seasons, winger):
    physique = {player.name: player.physique for player in players_of(two_seasons[1])}
    tall = scouted.similar(winger, weights={"height": 1e6}).player
    gaps = [abs(physique[name]["height"] - physique[winger]["height"]) for name in tall]
    assert gaps == sorted(gaps) and gaps[0] <= 1
    footed = scouted.similar(winger, physique=True, weights={"foot": 1e6}, limit=3).player
    assert {physique[name]["preferred_foot"] for name in [winger, *footed]} == {
        physique[winger]["preferred_foot"]
    }
    with pytest.raises(TouchlineError, match="cannot weigh 'speed'"):
        scouted.similar(winger, weights={"speed": 1})


def test_passes_by_area_and_direction_add_up(scouted):
    passes = "select count(*) from involvements where type in ('pass', 'long_pass', 'cross')"
    assert scouted.value("select sum(passes) from player_season_passing") == scouted.value(passes)
    by_keepers = scouted.rows("""
        select third, direction from player_season_passing
        where player_id in (select player_id from players where role = 'goalkeeper')
        group by 1, 2 order by sum(passes) desc limit 1
    """)
    assert by_keepers == [("own", "forward")]


def test_filters(scouted, winger, priced):
    options = "--position=w,st --min-age=20 --max-age=33 --max-value=90m --max-wage=17k"
    options += " --contract-ends-by=2028-06-30 --competition=simul --weight=shot=2 --format=json"
    found = json.loads(scouted.cli("similar", winger, *options.split()).stdout)
    assert found
    for row in found:
        assert row["position"] in ("W", "ST") and 20 <= row["age"] <= 33 and row["wage"] <= 17e3
        assert row["market_value"] <= 9e7 and row["contract_end"] <= "2028-06-30"
    assert "none" in scouted.cli("similar", winger, "--max-age=3").stdout


def test_the_underpriced_star_is_the_best_bargain(scouted, priced):
    found = scouted.bargains()
    assert found.player[0] == priced and found.surplus[0] > 2 * found.surplus[1]
    assert (
        scouted.value("select player from bargains where rank = 1 and metric = 'rating'") == priced
    )
    assert priced in scouted.cli("bargains", "--position=CM", "--limit=1").stdout
    assert scouted.bargains(position="CM").surplus[0] == found.surplus[0]
    assert scouted.bargains(limit=5).equals(found.head(5))
    assert scouted.bargains(max_value="25m").equals(scouted.bargains(max_value=25e6))


def test_prices_that_were_never_imported_are_asked_for(rated):
    assert "touchline import prices" in rated.cli("bargains", status=1).stderr
    with pytest.raises(TouchlineError, match="touchline import prices"):
        rated.similar(rated.top().player[0], max_value=1e6)


@pytest.mark.parametrize("metric", ["rating", "i12", "i22"])
def test_explain_accounts_for_the_whole_rating(scouted, winger, metric):
    every = scouted.explain(winger, metric=metric, season="2026", limit=10_000)
    assert every.value.sum() == pytest.approx(scouted.player(winger, metric=metric).total.iloc[-1])
    best = scouted.explain(winger, metric=metric, season="2026", limit=3)
    assert list(best.value) == [*every.value.nlargest(3), *every.value.nsmallest(3)]
    if metric == "i12":
        assert list(best.value) == pytest.approx(list(best.value_after - best.value_before))


def test_explain_leads_back_to_the_feed(scouted):
    scorer = scouted.value(
        "select min(player) from involvements where type = 'shot' and is_successful"
    )
    goal = scouted.explain(scorer, metric="i22", type="shot").iloc[0]
    assert (goal.ending, goal.value_after) == ("goal", 1)
    event = scouted.sql(
        "select * from events where source_event_id = %(id)s", id=goal.source_event_id
    )
    assert (event.provider_type_id[0], event.clock_seconds[0] // 60) == (16, goal.minute)


def test_names_are_never_guessed(scouted, two_seasons, winger):
    clubs = [club.name for club in two_seasons[1].clubs]
    shared = max((name.split()[1] for name in clubs), key=" ".join(clubs).count)
    message = scouted.cli("transfer", winger, "--to", shared, status=1).stderr
    assert all(name in message for name in clubs if shared in name)
    keeper = two_seasons[1].clubs[0].squad[0].name
    assert "no goalkeepers" in scouted.cli("similar", keeper, status=1).stderr


def test_a_full_name_finds_a_player_known_only_by_his_initial(db, league, tmp_path):
    player = league[1].clubs[0].squad[2]
    file = next(
        f for f in sorted(league[0].glob("f24-*")) if f'player_id="{player.id}"' in f.read_text()
    )
    (tmp_path / "ma3.json").write_bytes(as_ma3(file, {str(player.id): f"X. {player.last_name}"}))
    db.run(tmp_path / "ma3.json")
    assert list(db.player(f"Xavi {player.last_name}").player) == [f"X. {player.last_name}"]
    assert "no rated player" in db.cli("explain", f"Yuri {player.last_name}", status=1).stderr


def test_the_read_only_login_gets_answers(scouted, winger, priced, tmp_path):
    with Database(parse_url(scouted.cli("db", "url", "--read-only").stdout.strip())) as reader:
        assert len(reader.similar(winger, passes=True, team_adjusted=True)) == 10
        assert len(reader.explain(winger)) == 20 and len(reader.bargains()) > 10
        assert len(reader.validate("i11", protocol="thesis")["folds"]) == 10
        assert "owner's login" in reader.cli("validate", status=1).stderr
        reader.report(tmp_path / "report.html")
