import json
from datetime import UTC, date, datetime, timedelta

import pytest

from support.database import assert_same_ratings
from support.feeds.opta import as_ma3
from touchline.core.errors import TouchlineError
from touchline.etl.linking import evidence
from touchline.etl.linking.aliases import read_aliases
from touchline.etl.linking.records import Fixture, Groups, Record
from touchline.etl.linking.spelling import player_names_agree, team_names_agree


def record(name, provider="opta", born=None):
    return Record(0, provider, f"{name}{born or ''}", name, birth_date=born)


def fixture(provider, kickoff, *teams_and_players):
    return Fixture(0, provider, "", kickoff, (kickoff, kickoff), False, False, *teams_and_players)


@pytest.fixture
def short_names(league):
    players = [player for club in league[1].clubs for player in club.squad]
    return {str(player.id): f"{player.first_name[0]}. {player.last_name}" for player in players}


@pytest.mark.parametrize("order", [1, -1])
def test_a_match_from_two_feeds_counts_once_under_the_same_players(
    db, rated, feeds, tmp_path, order
):
    ma3 = tmp_path / "ma3.json"
    ma3.write_bytes(as_ma3(min(feeds.glob("f24-*"))))  # without names, so only shirts can link
    for path in [feeds, ma3][::order]:
        db.run(path)
    assert_same_ratings(db, rated)
    for view in ("matches", "teams", "players", "appearances", "involvements", "events", "fits"):
        assert db.value(f"select count(*) from {view}") == rated.value(
            f"select count(*) from {view}"
        )
    assert db.column("select reason from held_matches") == ["counted from another feed"]

    db.cli("remove", "9900001")
    assert db.rows("select count(*), min(provider), max(provider) from matches") == [
        (11, "opta", "opta")
    ]


def test_a_club_that_changes_feed_keeps_its_careers(db, rated, feeds, short_names):
    later = sorted(feeds.glob("f24-*"))[6:]
    db.run(*(set(feeds.iterdir()) - set(later)))
    careers = "select distinct player_id, player, team_id, team from appearances"
    before = set(db.rows(careers))
    known = db.column(
        "select provider_id from provider_ids join appearances on (kind, id) = "
        "('player', player_id)"
    )
    debutants = dict(
        db.rows(
            "select provider_id, name from provider_ids where provider_id <> all(%(ids)s)",
            ids=known,
        )
    )
    for file in later:
        file.write_bytes(as_ma3(file, short_names | debutants))
    db.run(feeds)
    assert before <= set(db.rows(careers)) and len(db.rows(careers)) == len(rated.rows(careers))
    assert db.rows("select distinct pool, matches from fits where model <> 'xg' order by 1") == [
        ("opta", 6),
        ("statsperform", 6),
    ]
    assert "separate fits" in db.cli("top").stderr

    db.cli("pool", "opta", "--provider", "statsperform")
    assert_same_ratings(db, rated)


def test_aliases_join_part_and_rename(db, feeds, short_names, tmp_path):
    file = max(feeds.glob("f24-*"))
    one, other = [id for id in short_names if f'player_id="{id}"' in file.read_text()][:2]
    file.write_bytes(as_ma3(file, short_names | {one: "Nickname"}))
    db.run(feeds)

    def is_linked(id):
        query = "select count(distinct id) from provider_ids where provider_id in %(ids)s"
        return db.value(query, ids=(id, f"x{int(id):x}z")) == 1

    assert (is_linked(one), is_linked(other)) == (False, True)
    (tmp_path / "aliases.csv").write_text(
        f"kind,alias,same_as\nplayer,statsperform:x{int(one):x}z,opta:{one}\nplayer,opta:{other},\n"
        "competition,statsperform:c,Play-offs\nteam,opta:404,opta:90001\n"
    )
    assert "team opta:404" in db.cli("link", tmp_path / "aliases.csv").stderr
    assert (is_linked(one), is_linked(other)) == (True, False)
    assert db.column("select distinct competition from player_season_ratings order by 1") == [
        "Play-offs",
        "Simulated League",
    ]


def test_it_never_guesses_between_two_candidates():
    twins = [record("Jon Berg"), record("Jan Berg")]
    short, other = record("J. Berg", "statsperform"), record("Al Ek")
    other_short = record("A. Ek", "statsperform")
    teams = [
        record(name, provider)
        for provider in ("opta", "statsperform")
        for name in ("Hosts", "Guests")
    ]
    kickoff = datetime(2020, 1, 1, tzinfo=UTC)
    fixtures = [
        fixture("opta", kickoff, *teams[:2], {teams[0]: [(p, None) for p in (*twins, other)]}),
        fixture(
            "statsperform",
            kickoff,
            *teams[2:],
            {teams[2]: [(short, None), (other_short, None)]},
        ),
    ]
    team_groups, players = Groups(teams, []), Groups([*twins, short, other, other_short], [])
    evidence.link_teams(team_groups, fixtures)
    evidence.link_players(players, team_groups, fixtures, {})
    assert players.are_one(other, other_short)
    assert players.members[short] == {short}
    assert {frozenset(pair) for pair in players.doubts()} == {
        frozenset([twin, short]) for twin in twins
    }


@pytest.mark.parametrize(("born", "are_one"), [(date(1990, 2, 1), True), (date(1968, 1, 2), False)])
def test_a_birthday_may_be_mistyped_but_a_father_is_not_his_son(born, are_one):
    pair = record("Al Ek", born=date(1990, 1, 2)), record("Al Ek", "wyscout", born)
    players = Groups(pair, [])
    players.join_unambiguous([pair])
    assert players.are_one(*pair) == are_one


def test_a_name_alone_links_nothing_and_a_birthday_decides():
    born = date(1990, 1, 2)
    one, same, namesake = (
        record("Al Ek", born=born),
        record("A. Ek", "wyscout", born),
        record("Al Ek", "statsbomb"),
    )
    men, women = [
        [record(name, provider) for name in ("Hosts", rival)]
        for provider, rival in (("opta", "A"), ("statsperform", "B"))
    ]
    kickoff = datetime(2020, 1, 1, tzinfo=UTC)
    fixtures = [
        fixture("opta", kickoff, *men),
        fixture("statsperform", kickoff + timedelta(hours=2), *women),
    ]
    teams, players = Groups(men + women, []), Groups([one, same, namesake], [])
    evidence.link_teams(teams, fixtures)
    evidence.link_players(players, teams, fixtures, {})
    assert not teams.are_one(men[0], women[0]) and not evidence.find_duplicates(teams, fixtures)
    assert players.members[one] == {one, same}


@pytest.mark.parametrize(
    ("agree", "one", "other", "expected"),
    [
        (player_names_agree, "K. Ødegård", "Kai Odegard Lund", True),
        (player_names_agree, "K. Berg", "Jon Berg", False),
        (player_names_agree, "Kai Berg", "Kim Berg", False),
        (player_names_agree, "Pedro", "João Pedro", False),
        (team_names_agree, "St Étienne", "AS Saint-Etienne", True),
        (team_names_agree, "Hosts", "Hosts WFC", False),
        (team_names_agree, "Hosts Women", "Hosts WFC", True),
        (team_names_agree, "Hosts City", "Hosts United", False),
        (team_names_agree, "Hosts", "Hosts U21", False),
    ],
)
def test_spellings(agree, one, other, expected):
    assert agree(record(one), record(other)) == agree(record(other), record(one)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "kind,alias,same_as\nplayer,opta:1,wyscout:2\n",
        "\ufeffOur aliases;;\r\n\r\nSame as;Kind;Alias;Note\r\n;;\r\n Wyscout:2 "
        ";Player;OPTA:1;é\r\n",
        'kind\talias\tsame_as\n"player"\t"opta:1"\t"wyscout:2"\n\n',
    ],
)
def test_alias_files_as_people_save_them(tmp_path, text):
    (tmp_path / "a.csv").write_text(text, "utf-8")
    assert read_aliases(tmp_path / "a.csv") == [
        {"kind": "player", "alias": "opta:1", "same_as": "wyscout:2"}
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("coach,opta:1,opta:2", "line 2: kind"),
        ("team,1,opta:2", "line 2: alias cannot be '1'"),
        ("team,opta:1,opta:2\nteam,opta:1,", "line 3: .* twice"),
    ],
)
def test_a_bad_alias_names_its_line(tmp_path, row, message):
    (tmp_path / "a.csv").write_text(f"kind,alias,same_as\n{row}")
    with pytest.raises(TouchlineError, match=f"a.csv, {message}"):
        read_aliases(tmp_path / "a.csv")


def linked_after(years, earlier, later):
    """Link two feeds' squads, each given as {club: [names]}. Returns the links and the doubts."""
    fixtures, teams, players = [], [], []
    for provider, squads, year in (("opta", earlier, 2015), ("wyscout", later, 2015 + years)):
        for club, names in squads.items():
            team, squad = record(club, provider), [record(name, provider) for name in names]
            members = {team: [(player, None) for player in squad]}
            fixtures.append(
                fixture(provider, datetime(year, 9, 1, tzinfo=UTC), team, team, members)
            )
            teams, players = [*teams, team], players + squad
    teams, players = Groups(teams, []), Groups(players, [])
    evidence.link_teams(teams, fixtures)
    evidence.link_players(players, teams, fixtures, {})
    links = {" = ".join(sorted(r.name for r in g)) for g in players.members.values() if len(g) > 1}
    return links, {(one.name, other.name) for one, other in teams.doubts() | players.doubts()}


STAYERS = ["Ann Ash", "Bea Birch", "Cat Cedar", "Di Dale", "Eve Elm"]
STAYERS_LINKED = {f"{name} = {name}" for name in STAYERS}


def test_spelt_out_names_link_across_years_at_one_club_and_initials_do_not():
    earlier, later = (
        {"Town": [*STAYERS, "Fay May Fir", "G. Gorse"]},
        {"Town FC": [*STAYERS, "Fay Fir", "Gil Gorse"]},
    )
    assert linked_after(3, earlier, later) == (STAYERS_LINKED | {"Fay Fir = Fay May Fir"}, set())
    assert linked_after(9, earlier, later)[0] == set()


def test_a_mover_is_linked_by_a_long_name_and_otherwise_only_listed():
    movers = ["Hal Holly", "Ivo Nuno Larch Pine"]
    assert linked_after(2, {"Town": movers}, {"City": movers}) == (
        {"Ivo Nuno Larch Pine = Ivo Nuno Larch Pine"},
        {("Hal Holly", "Hal Holly")},
    )


@pytest.mark.parametrize("years", [1, 3])
@pytest.mark.parametrize(
    ("newcomer", "elsewhere"), [("Kit Oak-Yew", []), ("Kit Oak Yew", ["Kit Oak"])]
)
def test_a_leaver_is_not_taken_for_a_newcomer_with_a_longer_name(years, newcomer, elsewhere):
    later = {"Town": [*STAYERS, newcomer], "City": elsewhere}
    links, doubts = linked_after(years, {"Town": [*STAYERS, "Kit Oak"]}, later)
    assert links == STAYERS_LINKED and ("Kit Oak", newcomer) in doubts


def test_clubs_of_one_name_need_three_players_whose_names_are_spelt_out():
    def links(names):
        return len(linked_after(1, {"Town": STAYERS}, {"Town": names})[0])

    assert links(STAYERS[:3]) == 3
    assert links(STAYERS[:2]) == 0
    assert links(["A. Ash", "B. Birch", "C. Cedar"]) == 0


def test_man_city_is_not_manchester_united():
    city = record("Man City")
    assert team_names_agree(city, record("Manchester City"))
    assert not team_names_agree(city, record("Manchester United"))


def test_clubs_whose_names_differ_are_listed_if_they_share_players():
    links, doubts = linked_after(1, {"ATC": STAYERS}, {"Alder Town Club": STAYERS})
    assert links == set() and ("ATC", "Alder Town Club") in doubts


def test_the_draft_is_an_alias_file_that_keeps_the_stored_aliases(db, feeds, tmp_path):
    first = min(feeds.glob("f24-*"))
    db.ingest(*feeds.glob("*squads.xml"), first)
    names = dict(db.rows("select provider_id, name from provider_ids where kind = 'player'"))
    renamed = json.loads(as_ma3(first, names))
    renamed["matchInfo"]["date"] = "2031-01-01Z"
    for team, name in zip(renamed["matchInfo"]["contestant"], ["=AB", "CD"], strict=True):
        team["name"] = name
    (tmp_path / "ma3.json").write_text(json.dumps(renamed))
    (tmp_path / "aliases.csv").write_text("kind,alias,same_as\ncompetition,opta:1,Mine\n")
    db.link(tmp_path / "aliases.csv")
    db.ingest(tmp_path / "ma3.json")

    assert (
        "share players"
        in db.cli("link", "--draft", tmp_path / "draft.csv", "--format", "csv").stdout
    )
    assert ",=AB" not in (tmp_path / "draft.csv").read_text()
    db.link(tmp_path / "draft.csv")
    assert db.unlinked().empty and db.value("select count(distinct team_id) from appearances") == 2
    assert ("competition", "opta:1", "Mine") in db.rows("table store.aliases")
