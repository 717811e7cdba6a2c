-- socceraction's SPADL: metres on a pitch of 105 by 68, with the home side attacking to the right.
create or replace view spadl_actions as
select
    match_id as game_id,
    source_event_id as original_event_id,
    cast(row_number() over (partition by match_id order by seq) - 1 as integer) as action_id,
    cast(period as integer) as period_id,
    greatest(cast(clock_seconds as double precision) - 60 * (array[0, 45, 90, 105])[period], 0) as time_seconds,
    team_id,
    coalesce(player_id, 0) as player_id,
    105 * abs(turn - x) / 100 as start_x,
    68 * abs(turn - y) / 100 as start_y,
    105 * abs(turn - coalesce(end_x, case when is_shot then 100 else x end)) / 100 as end_x,
    68 * abs(turn - coalesce(end_y, case when is_shot then 50 else y end)) / 100 as end_y,
    array_position(array['foot', 'head', 'other'], bodypart_name) - 1 as bodypart_id,
    bodypart_name,
    array_position(array[
        'pass', 'cross', 'throw_in', 'freekick_crossed', 'freekick_short', 'corner_crossed',
        'corner_short', 'take_on', 'foul', 'tackle', 'interception', 'shot', 'shot_penalty',
        'shot_freekick', 'keeper_save', 'keeper_claim', 'keeper_punch', 'keeper_pick_up',
        'clearance', 'bad_touch', 'non_action', 'dribble', 'goalkick'
    ], type_name) - 1 as type_id,
    type_name,
    array_position(array['fail', 'success', 'offside', 'owngoal'], result_name) - 1 as result_id,
    result_name
from involvements
cross join lateral (
    select
        cast(case when is_home then 0 else 100 end as double precision) as turn,
        type in ('shot', 'headed_shot') as is_shot,
        coalesce(end_x >= 83 and end_y between 21 and 79, not is_successful) as is_into_the_box
) as place
cross join lateral (
    select
        case
            when restart = 'goal_kick' then 'goalkick'
            when restart = 'penalty' then 'shot_penalty'
            when is_shot then case when restart = 'free_kick' then 'shot_freekick' else 'shot' end
            when type = 'corner' then case when is_into_the_box then 'corner_crossed' else 'corner_short' end
            when type = 'free_kick_pass' then
                case when is_into_the_box then 'freekick_crossed' else 'freekick_short' end
            when type = 'long_pass' then 'pass'
            when type = 'ball_carry' then 'dribble'
            when type = 'foul_committed' then 'foul'
            when type = 'shot_blocked' then 'interception'
            when type = 'ball_touch' and not is_successful then 'bad_touch'
            when type in ('pass', 'cross', 'throw_in', 'take_on', 'tackle', 'interception', 'clearance') then type
        end as type_name,
        case when ending = 'own_goal' then 'owngoal' when is_successful then 'success' else 'fail' end as result_name,
        case type when 'headed_shot' then 'head' when 'throw_in' then 'other' else 'foot' end as bodypart_name
) as words
where type_name is not null;
