from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from touchline.etl.imports.names import ImportedRow, OurPlayer, identify

TWINS_BORN = date(1995, 2, 24)


def known(id, name, full_name, team, born=None, year=2020):
    return OurPlayer(id, name, full_name, born, [id], [team], [year], ["First"])


OURS = [
    known(1, "J. Berg", "Jonas Berg", "Ashmere United", TWINS_BORN),
    known(2, "J. Berg", "Jakob Berg", "Elmwick Town", TWINS_BORN),
    known(3, "Tavi", "Octavio Ruiz Solé", "Ashmere United", date(1990, 5, 1)),
    known(4, "D. Hølm", "Daniel Hølm", "Elmwick Town", date(1998, 1, 9)),
    known(5, "K. Lund", None, "Ashmere United WFC"),
    known(6, "Daniel Holm", None, "Elmwick Town", year=2011),
]


def listed(name, team="", born=None, competition=""):
    return ImportedRow(name, team, None, born, 2020, competition)


def found(*rows):
    return [verdict.player and verdict.player.player_id for verdict in identify(rows, OURS)]


@pytest.mark.parametrize(
    ("row", "player_id"),
    [
        (listed("JONAS BERG"), 1),
        (listed("Berg, Jakob"), 2),
        (listed("J. Berg", "Elmwick"), 2),
        (listed("Octavio Ruiz"), 3),
        (listed("Tavi", "Ashmere Utd"), 3),
        (listed("Tavi", competition="First"), 3),
        (listed("Daniel Holm"), 4),
        (listed("Danny Holm", "Elmwick"), 4),
        (listed("Daniel Holmm", born=date(1998, 1, 9)), 4),
        (listed("Kaja Lund", "Ashmere"), 5),
        (listed("J. Berg", born=TWINS_BORN), None),
        (listed("Johan Berg", "Far Rovers", TWINS_BORN), None),  # a third brother
        (listed("Tavi", "Far Rovers"), None),
        (listed("Tavi", "Ashmere", competition="Second"), None),
        (listed("Karl Lund", "Far Rovers"), None),
        (listed("Jonas Berg", "Ashmere", date(1980, 2, 24)), None),
    ],
)
def test_who_a_row_is(row, player_id):
    assert found(row) == [player_id]


def test_two_candidates_are_listed_and_neither_is_chosen():
    [verdict] = identify([listed("J. Berg")], OURS)
    assert verdict.player is None and verdict.candidates == OURS[:2]


def test_a_namesake_does_not_take_a_players_row():
    assert found(listed("Jonas Berg", "Far Rovers"), listed("Jonas Berg", "Ashmere")) == [None, 1]
    assert found(listed("Jonas Berg", "Far Rovers"), listed("Jonas Berg", "Near")) == [None, None]


@given(st.permutations(OURS), st.permutations(range(4)))
def test_order_plays_no_part(players, order):
    rows = [listed("J. Berg"), listed("Jakob Berg"), listed("Octavio Ruiz"), listed("Ruiz Solé")]
    verdicts = identify([rows[index] for index in order], players)
    assert [v.player and v.player.player_id for v in verdicts] == [
        [None, 2, None, None][index] for index in order
    ]
