"""What the checks make of damage, and of things that only look like it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from support.feeds import damage
from support.feeds.opta import read
from touchline.etl.match.building import build_match
from touchline.etl.match.columns import EventColumns
from touchline.etl.providers import PROVIDERS


@pytest.fixture(scope="module")
def match(league):
    """The simulated match with the most goals."""
    fixture = max(league[1].scores, key=lambda fixture: sum(league[1].scores[fixture]))
    [file] = league[0].glob(f"f24-*-{fixture.id}-*")
    return read(file.read_bytes())[0]


def built(match, events, score=None):
    return build_match(PROVIDERS["opta"].interpret, EventColumns(events), match.header, score)


@pytest.mark.parametrize("kind", damage.HELD)
def test_damage_is_found(match, kind):
    assert built(match, match.events).damage is None
    assert built(match, damage.HELD[kind]("opta", match.events)).damage


@settings(max_examples=15)
@given(places=st.lists(st.integers(0, 1200), min_size=1), is_renumbered=st.booleans())
def test_exact_repeats_change_nothing(match, places, is_renumbered):
    events = list(match.events)
    for number, place in enumerate(places):
        copy = match.events[place]
        events.append(replace(copy, source_event_id=str(number)) if is_renumbered else copy)
    assert damage.is_same_play(built(match, events), built(match, match.events))


def test_each_involvement_still_leads_to_its_event_when_repeats_go(match):
    events = damage.doubled("opta", match.events)
    once, twice = built(match, match.events), built(match, events)
    assert list(twice.involvements["event_seq"]) == list(2 * once.involvements["event_seq"])


def test_a_stoppage_that_is_added_on_is_no_gap(match):
    def delayed(event):
        is_later = event.period == 1 and event.clock_seconds > 1200
        return replace(event, clock_seconds=event.clock_seconds + 1200 * is_later)

    assert built(match, list(map(delayed, match.events))).findings == []


def test_a_stoppage_that_the_feed_marks_is_no_gap(match):
    events = damage.quarter_hour_lost("opta", match.events)
    whistle = next(event for event in events if event.provider_type_id == 30)
    marks = [
        replace(whistle, source_event_id=str(type), provider_type_id=type, clock_seconds=clock)
        for type, clock in ((27, 900), (28, 1800))
    ]
    assert built(match, events + marks).damage is None


def test_one_missing_goal_is_a_flaw_and_two_are_damage(match):
    home, away = built(match, match.events).event_goals
    for score, is_damage in [
        ((home + 1, away), False),
        ((home + 1, away - 1), False),  # given to the wrong side
        ((home + 1, away + 1), True),
        ((home + 2, away), True),
    ]:
        [finding] = built(match, match.events, score).findings
        assert (finding.check_name, finding.is_damage) == ("score", is_damage)


def test_a_missing_substitution_is_a_flaw(match):
    first = min(e.clock_seconds for e in match.events if e.provider_type_id == 18)
    events = [
        e for e in match.events if e.provider_type_id not in (18, 19) or e.clock_seconds > first
    ]
    flawed = built(match, events)
    assert flawed.findings and flawed.damage is None
