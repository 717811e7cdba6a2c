import pytest

from support.feeds.opta import event, f24
from support.oracle import count_by_hand, largest_error, stored_counts
from touchline.core.errors import TouchlineError


def fit_of(db, model):
    [(fit_id, settings)] = db.rows("select fit_id, settings from fits where model = %(m)s", m=model)
    return fit_id, settings


@pytest.mark.parametrize("model", ["chain", "game", "folded"])
def test_counts_and_values_match_an_independent_reckoning(rated, model):
    fit_id, settings = fit_of(rated, model)
    assert stored_counts(rated, fit_id) == count_by_hand(rated, settings)
    assert largest_error(rated, fit_id) < 1e-8


@pytest.mark.parametrize(
    "change",
    [
        "chain --absorbing none --directions",
        "game --zones 16,12,12 --periods 0,45 --absorbing ball_out",
        "folded --context team,match_status,zone --zones 2,1,2 --no-directions --smoothing 0",
    ],
)
@pytest.mark.slow
def test_other_settings_run_on_the_same_implementation(db, league, change):
    model = change.split()[0]
    db.run(league[0])
    before = fit_of(db, model)[1]
    db.cli("model", *change.split())
    fit_id, settings = fit_of(db, model)
    assert settings != before
    assert stored_counts(db, fit_id) == count_by_hand(db, settings)
    assert largest_error(db, fit_id) < 1e-8
    assert all(
        "+" in version
        for version in db.column("select version from metrics where model = %(m)s", m=model)
    )
    assert not db.run(league[0]).fitted  # the nightly run keeps them

    db.cli("model", model, "--reset")
    assert fit_of(db, model)[1] == before


def test_states_that_would_be_taken_for_absorbing_ones_are_refused(db):
    with pytest.raises(TouchlineError, match="restart needs another"):
        db.model("game", context=["restart"])


def test_impossible_settings_are_refused(db):
    assert "zones.columns" in db.cli("model", "game", "--zones", "5,3,4", status=1).stderr
    assert "start at 0" in db.cli("model", "game", "--periods", "10,5", status=1).stderr


def test_ratings_add_up_from_involvement_to_season(rated):
    levels = {
        "involvement_values": "value",
        "player_match_type_ratings": "value",
        "player_match_ratings": "value",
        "player_season_type_ratings": "total",
        "player_season_ratings": "per90 * minutes / 90",
    }
    query = (
        "select sum({}) from {} where player_id is not null and metric not in ('xg', 'finishing') "
        "group by player_id, metric order by player_id, metric"
    )
    first, *others = (rated.column(query.format(value, view)) for view, value in levels.items())
    assert len(first) == 5 * rated.value("select count(distinct player_id) from appearances")
    for totals in others:
        assert totals == pytest.approx(first, abs=1e-9)


def test_a_goal_earns_the_rest_of_its_value_and_an_own_goal_costs(db, tmp_path):
    events = [
        event(209, 16, 90, 50),
        event(209, 13, 90, 50, at="2:00"),
        event(101, 1, 5, 50, to=(30, 50), q=[124], ok=0),
        event(205, 16, 3, 50, q=[28]),
    ]
    (tmp_path / "f24.xml").write_bytes(f24(*events))
    db.run_and_accept(tmp_path)
    values = "select value from involvement_values where metric = %(m)s order by seq"
    assert db.column(values, m="i21") == pytest.approx([1, 0, 1, -1])


@pytest.mark.slow
def test_rating_is_blind_to_the_venue(db, new_database, feeds):
    db.run(feeds)
    for file in feeds.glob("srml-*-matchresults.xml"):
        file.unlink()
    for file in feeds.glob("f24-*"):
        text = file.read_text().replace("home_team", "HOME").replace("away_team", "home_team")
        file.write_text(text.replace("HOME", "away_team"))
    swapped = new_database()
    swapped.run(feeds)
    query = "select per90 from player_season_ratings where metric = 'rating' order by player"
    assert swapped.column(query) == pytest.approx(db.column(query), abs=1e-10)
