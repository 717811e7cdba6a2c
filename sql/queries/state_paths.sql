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
            store.encode_action(type_id, case
                when :has_directions and type_id in (${Type.PASS}, ${Type.LONG_PASS})
                then store.direction(x, y, end_x, end_y)
                else 0
            end) as action_id,
            case
                when restart_id = ${Restart.PENALTY} then ${Result.PENALTY}
                when is_successful then ${Result.SUCCEEDED}
                else ${Result.FAILED}
            end as result_id,
            restart_id,
            ending_id,
            not (:is_folded or is_home) as is_opponents_view,
            is_home,
            case
                when :is_chain and :is_folded then ${StateTeam.OWN}
                when :is_chain then case when is_home then ${StateTeam.HOME} else ${StateTeam.AWAY} end
                when holder_id = ${Possession.NONE} then ${StateTeam.NONE}
                when :is_folded and holder_id = ${Possession.OWN} then ${StateTeam.OWN}
                when :is_folded then ${StateTeam.OPPONENT}
                when is_home = (holder_id = ${Possession.OWN}) then ${StateTeam.HOME}
                else ${StateTeam.AWAY}
            end as team,
            case
                when home_lead = 0 then ${MatchStatus.LEVEL}
                when (home_lead > 0) = (is_home or not :is_folded) then ${MatchStatus.AHEAD}
                else ${MatchStatus.BEHIND}
            end as match_status,
            -- Added time in the first half belongs to the first half, which ends before 45:00.
            width_bucket(
                case when period = 1 then least(clock_seconds, cast(45 * 60 - 1 as real)) else clock_seconds end,
                cast(:period_starts as real[])
            ) as period,
            -- The game sees the pitch as the team on the ball does. A loose ball is seen from the
            -- model's own view: the home side's, or when folded the actor's.
            not :is_chain and (
                holder_id = ${Possession.OPPONENT}
                or holder_id = ${Possession.NONE} and not (is_home or :is_folded)
            ) as is_mirrored,
            cast(case when :is_chain then x else ball_x end as double precision) as x,
            cast(case when :is_chain then y else ball_y end as double precision) as y
        from store.involvements
        where match_id = pending.match_id and (:is_chain or type_id <> all(cast(:passive as smallint[])))
        order by seq
    ),
    states as (
        select
            seq,
            player_record_id,
            action_id,
            result_id,
            ending_id,
            is_opponents_view,
            is_home,
            store.encode_state(
                team => case when :has_team then team else 0 end,
                match_status => case when :has_match_status then match_status else 0 end,
                period => case when :has_period then period else 0 end,
                zone => case
                    when not :has_zone then 0
                    when is_mirrored then store.zone(100 - x, 100 - y, :columns, :own_rows, :attacking_rows)
                    else store.zone(x, y, :columns, :own_rows, :attacking_rows)
                end,
                detail => case when :is_chain then action_id when :has_restart then restart_id else 0 end
            ) as state_id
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
            is_opponents_view,
            is_home,
            case
                when ending_id = ${Ending.PLAY_ON} then null
                when ending_id in (${Ending.GOAL}, ${Ending.OWN_GOAL}) then case
                    when (ending_id = ${Ending.GOAL}) <> is_opponents_view then ${Absorbing.GOAL_FOR}
                    else ${Absorbing.GOAL_AGAINST}
                end
                else (cast(:absorbing_by_ending as integer[]))[ending_id]
            end as absorbing_state_id,
            lead(state_id) over in_order as following_state_id,
            :is_folded and lead(is_home) over in_order <> is_home as is_other_team_next
        from states
        window in_order as (order by seq)
    ),
    -- The receiver of a pass and the victim of a foul share its step, which is counted only once.
    -- The reception comes just after its pass, and being fouled just before the foul.
    shared_steps as (
        select * from steps
        union all
        select
            sharer.seq, sharer.player_record_id, store.shared(action_id), result_id, state_id,
            sharer.is_home <> steps.is_home, sharer.is_home,
            absorbing_state_id, following_state_id, is_other_team_next
        from steps
        join store.involvements as sharer
            on sharer.seq = steps.seq + case when action_id = ${Type.FOUL_COMMITTED} then -1 else 1 end
            and sharer.type_id = store.sharer_type_id(action_id)
        where :is_shared and sharer.match_id = pending.match_id
    )
    select
        array_agg(store.encode_move(state_id, coalesce(absorbing_state_id, following_state_id))) as moves,
        array_agg(store.encode_actor(
            player_record_id => coalesce(player_record_id, 0),
            seq => seq,
            action_id => action_id,
            result_id => result_id,
            is_opponents_view => cast(is_opponents_view as integer),
            view_turns => cast((absorbing_state_id is null and is_other_team_next) is true as integer)
        ))
    from shared_steps
) as path
where path.moves is not null
on conflict do nothing
