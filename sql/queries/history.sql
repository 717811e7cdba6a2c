-- A pool's results, and the imported ones that it lacks, which get match_id -1.
with stored as (select * from matches where pool = :pool and not is_held),

-- Through the matches that both have, we know which of our teams a name is.
known as (
    select name, min(team_id) as team_id
    from imported_results
    join stored using (match_id)
    cross join lateral (values (home_name, home_team_id), (away_name, away_team_id)) as side (name, team_id)
    group by name
)

select match_id, cast(kickoff_at at time zone 'UTC' as date) as day, 'team ' || home_team_id as home,
    'team ' || away_team_id as away, home_goals - away_goals as margin
from stored
union all
select distinct on (played_on, home_name, away_name) -1, played_on,
    coalesce('team ' || home.team_id, 'name ' || home_name),
    coalesce('team ' || away.team_id, 'name ' || away_name),
    home_goals - away_goals
from imported_results as theirs
left join known as home on home.name = home_name
left join known as away on away.name = away_name
where home_goals - away_goals is not null
    and not exists (select from stored where stored.match_id = theirs.match_id)
order by day
