-- The path that each match takes through one model's states. All three models are this query
-- with other settings, which PostgreSQL folds away before it reads a row.
insert into store.state_paths (match_id, settings_digest, moves, actors)
select pending.match_id, :settings_digest, path.*
from unnest(cast(:match_ids as integer[])) as pending (match_id)
cross join lateral (
    with situations as (
        select
            seq,
            player_record_id,
            type_id + case
                when :has_directions and type_id in (:pass, :long_pass)
                then :action_types * store.direction(x, y, end_x, end_y)
                else 0
            end as action_id,
            case when restart_id = :penalty_kick then :penalty when is_successful then :succeeded else :failed end as result_id,
            restart_id,
            ending_id,
            -- +1 when the model's values are in the actor's view, -1 when in his opponent's.
            case when :is_folded or is_home then 1 else -1 end as actor_sign,
            is_home,
            case
                when :is_chain then case when :is_folded then 4 when is_home then 1 else 2 end
                when possession_id = :none then 3
                when :is_folded then case when possession_id = :own then 4 else 5 end
                when is_home = (possession_id = :own) then 1
                else 2
            end as team,
            case
                when home_lead = 0 then 2
                when (home_lead > 0) = (is_home or not :is_folded) then 3
                else 1
            end as match_status,
            -- Added time in the first half belongs to the first half.
            width_bucket(
                case when period = 1 then least(clock_seconds, cast(2699 as real)) else clock_seconds end,
                cast(:period_starts as real[])
            ) as period,
            -- The game sees the pitch as the team on the ball does. A loose ball is seen from the
            -- model's own view: the home side's, or when folded the actor's.
            not :is_chain and (
                possession_id = :opponent or possession_id = :none and not (is_home or :is_folded)
            ) as is_mirrored,
            cast(case when :is_chain then x else ball_x end as double precision) as x,
            cast(case when :is_chain then y else ball_y end as double precision) as y
        from store.involvements
        where match_id = pending.match_id and (:is_chain or type_id <> all(cast(:passive as smallint[])))
        order by seq
    ),

    -- views/fits.sql reads these digits back.
    states as (
        select
            seq,
            player_record_id,
            action_id,
            result_id,
            ending_id,
            actor_sign,
            is_home,
            case when :has_team then team * 100000000 else 0 end
            + case when :has_match_status then match_status * 10000000 else 0 end
            + case when :has_period then period * 100000 else 0 end
            + case
                when not :has_zone then 0
                when is_mirrored then store.zone(100 - x, 100 - y, :columns, :own_rows, :attacking_rows)
                else store.zone(x, y, :columns, :own_rows, :attacking_rows)
            end * 100
            + case when :is_chain then action_id when :has_restart then restart_id else 0 end as state_id
        from situations
        order by seq
    ),

    steps as (
        select
            seq,
            player_record_id,
            action_id,
            result_id,
            state_id,
            actor_sign,
            is_home,
            case
                when ending_id = :play_on then null
                when ending_id = :goal then case when actor_sign = 1 then 1 else 2 end
                when ending_id = :own_goal then case when actor_sign = 1 then 2 else 1 end
                else (cast(:absorbing_by_ending as integer[]))[ending_id]
            end as absorbing_state_id,
            lead(state_id) over in_order as following_state_id,
            :is_folded and lead(is_home) over in_order <> is_home as view_turns
        from states
        window in_order as (order by seq)
    ),

    -- The receiver of a pass and the victim of a foul share its step, which is counted only once.
    shared_steps as (
        select * from steps
        union all
        select
            sharer.seq, sharer.player_record_id, action_id + :shared, result_id, state_id,
            case when sharer.is_home = steps.is_home then 1 else -1 end, sharer.is_home,
            absorbing_state_id, following_state_id, view_turns
        from steps
        join store.involvements as sharer
            on sharer.seq = steps.seq + case when action_id = :foul_committed then -1 else 1 end
            and sharer.type_id = case when action_id = :foul_committed then :fouled else :ball_received end
        where :is_shared and sharer.match_id = pending.match_id
    )

    select
        array_agg(cast(state_id as bigint) << 32 | coalesce(absorbing_state_id, following_state_id)) as moves,
        array_agg(
            cast(coalesce(player_record_id, 0) as bigint) << 32
            | (cast(seq as bigint) << 16)
            | (action_id << 8)
            | (result_id << 2)
            | (cast(actor_sign < 0 as integer) << 1)
            | cast((absorbing_state_id is null and view_turns) is true as integer)
        )
    from shared_steps
) as path
where path.moves is not null
on conflict do nothing
