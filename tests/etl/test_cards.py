"""Each provider's interpreter says which of its events are cards."""

import json

from support.feeds import opta, statsbomb


def shown(built):
    return [
        (card["provider_player_id"], card["is_home"], card["is_dismissal"]) for card in built.cards
    ]


def test_optas_cards_reach_sql_once_and_a_coachs_do_not(db, tmp_path):
    yellow, red = opta.event(105, 17, q=[31]), opta.event(205, 17, q=[33])
    coachs = opta.event(None, 17, q=[31], team=1)
    file = opta.f24(yellow, red, coachs)
    (tmp_path / "f24.xml").write_bytes(file)
    (tmp_path / "copy.xml").write_bytes(file.replace(b'<Game id="', b'<Game id="7'))
    db.ingest(tmp_path)
    assert db.value("select count(*) from store.matches") == 2
    assert db.rows("select is_home, is_dismissal from cards order by 1") == [
        (False, True),
        (True, False),
    ]


def test_statsbombs_are_on_fouls_and_bad_behaviour():
    events = statsbomb.events_file(
        statsbomb.event(102, 22, [60, 40], foul_committed={"card": {"id": 7}}),
        statsbomb.event(103, 22, [60, 40], minute=2),
        statsbomb.event(202, 24, minute=3, bad_behaviour={"card": {"id": 6}}),
    )
    built = opta.build(events, json.dumps(statsbomb.MATCHES).encode(), name="7.json")
    assert shown(built) == [("102", True, False), ("202", False, True)]
