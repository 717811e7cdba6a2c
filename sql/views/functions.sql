-- Equal columns, with more rows in the attacking half. Zones are numbered from 1, down each
-- column from the attacker's left.
create or replace function store.zone(
    x double precision, y double precision, columns integer, own_rows integer, attacking_rows integer
) returns integer immutable parallel safe
return case
    when x < 50 then
        floor(x * columns / 100)::integer * own_rows
        + least(floor((100 - y) * own_rows / 100)::integer, own_rows - 1) + 1
    else
        (least(floor(x * columns / 100)::integer, columns - 1) - columns / 2) * attacking_rows
        + least(floor((100 - y) * attacking_rows / 100)::integer, attacking_rows - 1)
        + (columns / 2 * own_rows + 1)
end;

-- Split at 45 degrees on a pitch of 105 by 68 m. A pass without an end is sideways.
create or replace function store.direction(x real, y real, end_x real, end_y real)
returns integer immutable parallel safe
return case
    when 105 * (end_x - x) > 68 * abs(end_y - y) then ${Direction.FORWARD}
    when 105 * (x - end_x) > 68 * abs(end_y - y) then ${Direction.BACKWARD}
    else ${Direction.SIDEWAYS}
end;

-- Such as 'shot', or 'pass_forward' in a model that splits passes.
create or replace function store.action_name(id integer) returns text immutable parallel safe
return store.type_name(store.action_type_id(id))
    || coalesce('_' || store.direction_name(store.action_direction(id)), '');

-- The involvement of the player who shares an action: a foul's victim, or a pass's receiver.
create or replace function store.sharer_type_id(action_id integer) returns integer immutable parallel safe
return case when action_id = ${Type.FOUL_COMMITTED} then ${Type.FOULED} else ${Type.BALL_RECEIVED} end;

create or replace function store.versions_digest(match_ids integer[], built_ats timestamptz[])
returns text stable
return (
    select md5(string_agg(concat(match_id, ' ', extract(epoch from built_at)), ',' order by match_id))
    from unnest(match_ids, built_ats) as version (match_id, built_at)
);

-- Changes when any of these matches is replaced, rebuilt or removed.
create or replace function store.matches_digest(match_ids integer[]) returns text stable
return (
    select store.versions_digest(array_agg(match_id), array_agg(built_at))
    from store.matches
    join unnest(match_ids) as wanted (match_id) using (match_id)
);

-- Whether a stored match is left out of fits and ratings.
create or replace function store.is_held(is_finished boolean, damage text, is_accepted boolean)
returns boolean immutable parallel safe
return not (is_finished and damage is null or is_accepted);

-- Women's matches are fitted apart from the men's of the same provider.
create or replace function store.pool_for(provider_pool text, gender text)
returns text immutable parallel safe
return case
    when gender = 'women' and provider_pool !~* 'women' then provider_pool || '_women'
    else provider_pool
end;

-- The year that a season began, which is how other people's tables are tied to it.
-- A season that is known only by a longer id has none.
create or replace function store.season_year(season text) returns integer immutable parallel safe
return cast(substring(season from '(?<!\d)(\d{4})(?:\d{4})?(?!\d)') as integer);

-- A stored path, unpacked. Its type_id is the action's id, and each sign is 1 or -1.
create or replace function store.steps(moves bigint[], actors bigint[])
returns table (
    seq integer, player_record_id integer, type_id smallint, result_id smallint, actor_sign smallint,
    next_sign smallint, state_id integer, next_state_id integer
) immutable parallel safe
begin atomic
    select
        store.actor_seq(actor),
        nullif(store.actor_player_record_id(actor), 0),
        cast(store.actor_action_id(actor) as smallint),
        cast(store.actor_result_id(actor) as smallint),
        cast(1 - 2 * store.actor_is_opponents_view(actor) as smallint),
        cast(1 - 2 * store.actor_view_turns(actor) as smallint),
        store.move_state_id(move),
        store.move_next_state_id(move)
    from (
        -- The series tells the planner that a match has about a thousand steps; unnest would suggest ten.
        select generate_series(1, cardinality(moves)), unnest(moves) as move, unnest(actors) as actor
    ) as packed;
end;

-- Whom a player is ranked against. A central midfielder's peers play as deep as he does.
create or replace function store.peer_group(broad text, detailed text) returns text immutable parallel safe
return case when broad = 'CM' then coalesce(detailed, broad) else broad end;
