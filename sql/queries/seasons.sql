-- Each competition's seasons that have a rated match, with the one played last at the end.
-- A season is a league's if its median team plays over 0.6 times as often as its busiest. In a
-- knockout the middling team plays about half as often as the finalists.
with by_team as (
    select
        competition, season, count(*) as played, max(season_year) as season_year,
        cast(max(kickoff_at) at time zone 'UTC' as date) as last_day
    from matches
    cross join unnest(array[home_team_id, away_team_id]) as team_id
    where not is_held and pool in (select pool from metrics)
    group by competition, season, team_id
)

select
    competition,
    season,
    max(season_year) as season_year,
    max(last_day) as last_day,
    percentile_cont(0.5) within group (order by played) > 0.6 * max(played) as is_league
from by_team
group by competition, season
order by last_day, competition
