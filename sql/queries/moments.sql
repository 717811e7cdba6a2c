-- A match's goals, penalties, big chances and dismissals, in order, each with the score after it.
with moments as (
    select
        period, clock_seconds, seq, team, player, assist_player as set_up_by, xg,
        case
            when restart = 'penalty' then case when outcome = 'goal' then 'penalty scored' else 'penalty missed' end
            when outcome = 'goal' then 'goal'
            when outcome = 'saved' then 'chance saved'
            else 'chance missed'
        end as moment,
        case when outcome = 'goal' then is_home end as is_for_home
    from shots
    where match_id = :match_id and (outcome = 'goal' or restart = 'penalty' or xg >= :big_chance)
    union all
    select
        period, clock_seconds, seq, team, player, null, null,
        case ending when 'goal' then 'goal' else 'own goal' end, is_home = (ending = 'goal')
    from involvements
    where match_id = :match_id
        and (ending = 'own_goal' or ending = 'goal' and type not in ('shot', 'headed_shot'))
    union all
    select period, clock_seconds, seq, team, player, null, null, 'red card', null
    from cards
    where match_id = :match_id and is_dismissal
)

select
    period,
    cast(floor(clock_seconds / 60) as integer) as minute,
    moment,
    team,
    player,
    set_up_by,
    xg,
    count(*) filter (where is_for_home) over so_far as home_goals,
    count(*) filter (where not is_for_home) over so_far as away_goals
from moments
window so_far as (order by period, clock_seconds, seq)
order by period, clock_seconds, seq
