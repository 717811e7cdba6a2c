import hashlib
import os
import subprocess
import sys

import pytest
from alembic.script import ScriptDirectory

from support.real_data import ROOT
from touchline.catalogue import CATALOGUE
from touchline.core.errors import TouchlineError
from touchline.sql.schema import migrate, revisions

SCRIPTS = ScriptDirectory(str(ROOT / "migrations"))
# What users were promised. Add to it; never take away.
PROMISED = {
    "matches": (
        "match_id provider provider_match_id competition season kickoff_at home_team "
        "away_team home_goals away_goals"
    ),
    "players": "player_id name",
    "teams": "team_id name",
    "events": "match_id source_event_id",
    "involvements": "match_id seq player_id type x y end_x end_y zone source_event_id",
    "appearances": "match_id team_id player_id is_home is_starter position minutes",
    "states": "fit_id pool model occurrences team match_status period zone state_id value",
    "transitions": "fit_id pool model occurrences from_state_id action to_state_id",
    "state_action_pairs": "fit_id pool model occurrences state_id action q_value",
    "player_match_ratings": "match_id player_id metric value",
    "player_season_ratings": (
        "competition season player_id player team position metric minutes per90"
    ),
    "player_match_stats": "match_id player_id team_id minutes goals assists shots xg npxg xa",
    "player_season_stats": (
        "competition season player_id player team_id team position detailed_position minutes "
        "key_passes passes passes_completed progressive_passes tackles interceptions saves "
        "post_shot_xg goals_prevented"
    ),
    "player_season_percentiles": "competition season player_id team_id stat per90 percentile",
    "team_match_stats": "team_id goals goals_against xg xg_against possession_share ppda",
    "team_season_stats": "team_id goals goals_against xg xg_against possession_share ppda",
}


def test_migrations_and_table_definitions_agree(db):
    migrate(db.engine)
    check = [sys.executable, "-m", "alembic", "--config", ROOT / "alembic.ini", "check"]
    done = subprocess.run(check, env=os.environ | db.env, capture_output=True, text=True)
    assert "No new upgrade operations" in done.stdout, done.stdout + done.stderr


def test_file_names_give_the_revisions_in_order():
    assert revisions() == [script.revision for script in SCRIPTS.walk_revisions()][::-1]


def test_changed_views_come_with_a_revision():
    """Otherwise a database that is already up to date would never get them."""
    digest = hashlib.sha256(
        repr([*CATALOGUE.definitions(), CATALOGUE.glossary]).encode()
    ).hexdigest()[:16]
    assert SCRIPTS.get_revision("head").module.views_digest == digest


def test_renewing_the_views_spares_a_users_own(db, league):
    db.run(league[0])
    db.execute("create view shortlist as select * from outfield_ratings")
    with db.engine.begin() as connection:
        CATALOGUE.renew(connection)
    assert db.value("select count(*) from shortlist") > 0


@pytest.mark.parametrize("view", PROMISED)
def test_the_names_that_users_rely_on(rated, view):
    assert len(rated.sql(f"select {', '.join(PROMISED[view].split())} from {view} limit 1")) == 1


def test_every_relation_and_column_has_a_comment(rated):
    columns = rated.sql("""
        select relname, attname, obj_description(attrelid, 'pg_class') as of_relation,
            col_description(attrelid, attnum) as of_column
        from pg_attribute join pg_class on pg_class.oid = attrelid
        where relnamespace in ('public'::regnamespace, 'store'::regnamespace)
            and relkind in ('r', 'v') and attnum > 0 and not attisdropped
    """)
    assert columns[columns.isna().any(axis=1)].to_dict("records") == []
    described = {name for names in CATALOGUE.glossary.columns.values() for name in names}
    assert described == set(columns.attname)


def test_a_database_from_a_later_release_is_left_alone(db):
    migrate(db.engine)
    db.execute("update store.touchline_version set version_num = '9999'")
    with pytest.raises(TouchlineError, match="newer Touchline"):
        db.fit()
