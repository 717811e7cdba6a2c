"""Detailed positions, traits and statistics are stored, and every match is rebuilt."""

from alembic import op

revision = "0012"
down_revision = "0011"
views_digest = "95d03490d03fcba8"

_PLAYER_COUNTS = """
    goals non_penalty_goals shots shots_on_target assists key_passes big_chances_created
    passes_into_box crosses through_balls passes passes_completed progressive_passes
    passes_into_final_third long_passes long_passes_completed passes_received
    progressive_passes_received touches touches_in_box progressive_carries carries_into_box
    take_ons take_ons_won miscontrols aerials_won aerials_lost dribbled_past fouls_drawn tackles
    tackles_won interceptions passes_blocked shots_blocked clearances recoveries corners
    free_kick_shots penalties_taken penalties_scored penalties_won fouls yellow_cards red_cards
    penalties_conceded own_goals goals_conceded shots_on_target_against saves penalties_saved
    claims punches sweeps launches launches_completed
"""
_PLAYER_AMOUNTS = """
    xg npxg xa forward_pass_metres set_piece_xa set_piece_xg on_pitch_xg on_pitch_xg_against
    post_shot_xg goals_prevented
"""
_PLAYER_FORMULAS = """
    npxg_per_shot pass_completion aerial_win_rate tackles_adjusted interceptions_adjusted
    clearances_adjusted save_rate launch_rate
"""
_TEAM_COUNTS = """
    shots shots_against shots_on_target shots_on_target_against passes passes_against
    passes_completed passes_completed_against corners corners_against set_piece_goals
    set_piece_goals_against final_third_passes final_third_passes_against build_up_passes
    build_up_passes_against pressing_actions
"""
_TEAM_AMOUNTS = """
    xg xg_against npxg npxg_against set_piece_xg set_piece_xg_against pass_metres metres_gained
"""
_TEAM_FORMULAS = """
    possession_share ppda field_tilt directness
"""
_SPELL = """
    competition text, season text, player_record_id integer, team_record_id integer,
    primary key (competition, season, player_record_id, team_record_id)
"""


def _columns(names: str, type: str) -> str:
    return ", ".join(f"{name} {type}" for name in names.split())


def upgrade() -> None:
    _keep_positions()
    op.execute("""
        alter table store.matches add recorded integer not null default 0;
        alter table store.involvements add traits integer not null default 0;
        alter table store.match_ratings add detailed_position text;
        alter table store.season_ratings add detailed_position text;
        alter table store.outside_figures add position text, add detailed_position text;
        create table store.given_positions (
            player_record_id integer,
            season text,
            position text not null,
            detailed_position text,
            primary key (player_record_id, season)
        )
    """)
    _add_statistics()
    _keep_passing()
    # An xG that was learned before serves both kinds of feed, so a pinned one gives what it gave.
    op.execute("""
        update store.trained_fits
        set learned = (
            select jsonb_build_object(
                'judged', whole, 'plain', whole, 'penalty', learned -> 'penalty'
            )
            from jsonb_set(learned -> 'coefficients', '{constant}', learned -> 'constant') as whole
        )
        where fit_id in (select fit_id from store.fits where model = 'xg')
    """)
    op.execute("update store.deliveries set has_old_rules = true")


def _keep_positions() -> None:
    """Store the position that a view used to work out. It stands until the match is rebuilt."""
    op.execute("""
        update store.appearances as a
        set formation_position = (
            select case
                when listed = 'goalkeeper' or listed is null and mean_x < 17 then 'GK'
                when listed = 'defender' or listed is null and mean_x < 42 then
                    case when mean_width >= 32 then 'FB' else 'CD' end
                when listed = 'forward' or listed is null and mean_x >= 62 then
                    case when mean_width >= 28 then 'W' else 'ST' end
                when mean_width >= 29 then 'W'
                else 'CM'
            end
            from coalesce(a.role, player.role) as listed
        )
        from store.player_records as player
        where player.record_id = player_record_id and formation_position is null;

        alter table store.appearances rename formation_position to position;
        create or replace view store.placed_appearances as
        select
            match_id, player_record_id, 0 as player_id, 0 as team_record_id, 0 as team_id, is_home,
            is_starter, position, minutes, shirt_number, minutes_in_possession,
            minutes_out_of_possession
        from store.appearances;
        drop function if exists store.position_by_location;
        alter table store.appearances
            drop role, drop mean_x, drop mean_width, alter position set not null,
            add detailed_position text, add position_minutes real[], add first_seq integer,
            add last_seq integer
    """)


def _add_statistics() -> None:
    real = "double precision"
    player = f"{_columns(_PLAYER_COUNTS, 'integer')}, {_columns(_PLAYER_AMOUNTS, real)}"
    team = f"{_columns(_TEAM_COUNTS, 'integer')}, {_columns(_TEAM_AMOUNTS, real)}"
    standing = "place played won drawn lost points goals goals_against matches"
    op.execute(f"""
        create table store.stat_matches (
            match_id integer primary key,
            {_columns("digest competition season", "text not null")},
            kickoff_at timestamptz not null,
            {_columns("home_record_id away_record_id", "integer not null")},
            {_columns("home_goals away_goals", "smallint not null")},
            is_held boolean not null
        );
        create table store.stat_seasons (
            competition text,
            season text,
            digest text not null,
            has_changed boolean not null,
            primary key (competition, season)
        );
        create table store.player_match_stats (
            match_id integer,
            player_record_id integer,
            {_columns("minutes_in_possession minutes_out_of_possession", real)},
            {player},
            primary key (match_id, player_record_id)
        );
        create index on store.player_match_stats (player_record_id);
        create table store.team_match_stats (
            match_id integer, is_home boolean, {team}, primary key (match_id, is_home)
        );
        create table store.pass_maps (
            match_id integer,
            player_record_id integer,
            passes smallint[] not null,
            primary key (match_id, player_record_id)
        );
        create index on store.pass_maps (player_record_id);
        create table store.shot_chances (
            match_id integer references store.matches on delete cascade,
            seq integer,
            xg {real} not null,
            post_shot_xg {real},
            primary key (match_id, seq)
        );
        create table store.player_season_stats (
            {_SPELL},
            position text not null,
            detailed_position text,
            {_columns("matches starts", "integer not null")},
            minutes {real} not null,
            is_regular boolean not null,
            {player},
            {_columns(_PLAYER_FORMULAS, real)}
        );
        create table store.percentiles (
            {_SPELL},
            peer_group text not null,
            peers integer not null,
            percentiles {real}[] not null
        );
        create table store.team_season_stats (
            competition text,
            season text,
            team_record_id integer,
            {_columns(standing, "integer not null")},
            form text not null,
            {team},
            {_columns(_TEAM_FORMULAS, real)},
            primary key (competition, season, team_record_id)
        )
    """)


def _keep_passing() -> None:
    """player_season_passing was worked out when read. It must not be empty until a run."""
    op.execute("""
        insert into store.stat_matches
        select
            match_id,
            '',
            coalesce(
                renamed.same_as,
                c.name || coalesce(' (' || c.distinction || ')', ''),
                d.provider || ' competition ' || c.provider_id
            ),
            season, kickoff_at, home_record_id, away_record_id, home_goals, away_goals, false
        from store.matches
        join store.deliveries as d using (match_id)
        join store.competition_records as c on c.record_id = competition_record_id
        left join store.aliases as renamed on renamed.kind = 'competition'
            and renamed.alias = concat(c.provider, ':', c.provider_id)
        where duplicate_of is null and (is_finished and damage is null or is_accepted);

        insert into store.pass_maps
        select match_id, player_record_id, array_agg(
            100 * (cast(x >= 33.3 as integer) + cast(x >= 66.7 as integer))
            + 10 * (cast(y >= 33.3 as integer) + cast(y >= 66.7 as integer))
            + case
                when 105 * (end_x - x) > 68 * abs(end_y - y) then 1
                when 105 * (x - end_x) > 68 * abs(end_y - y) then 3
                else 2
            end
        )
        from store.involvements
        join store.stat_matches using (match_id)
        where type_id <= 3 and player_record_id is not null
        group by match_id, player_record_id
    """)
