-- Season ratings from the published match ratings, whatever made those.
with by_position as (
    select
        metric,
        competition,
        season,
        player_id,
        team_id,
        position,
        max(version) as version,
        count(*) as matches,
        count(*) filter (where is_starter) as starts,
        -- Exact, so that the order of loading cannot decide between two positions.
        sum(cast(round(minutes * 60000) as bigint)) / 60000.0 as minutes,
        sum(value) as total
    from store.match_ratings
    join store.fits using (edition_id)
    join store.fit_metrics using (edition_id, metric)
    join store.player_records as player on player.record_id = player_record_id
    join store.team_records as team on team.record_id = team_record_id
    group by metric, competition, season, player_id, team_id, position
),

coverage as (
    select metric, competition, season, team_id, count(*) as team_matches
    from (
        select distinct metric, competition, season, team_record_id, match_id
        from store.match_ratings
        join store.fits using (edition_id)
    ) as played
    join store.team_records as team on team.record_id = team_record_id
    group by metric, competition, season, team_id
)

insert into store.season_ratings (
    metric, competition, season, player_record_id, team_record_id, version, position, matches,
    starts, team_matches, minutes, total
)
select
    metric,
    competition,
    season,
    player_id,
    team_id,
    max(version),
    (array_agg(position order by minutes desc, position))[1],
    sum(matches),
    sum(starts),
    team_matches,
    sum(minutes),
    sum(total)
from by_position
join coverage using (metric, competition, season, team_id)
group by metric, competition, season, player_id, team_id, team_matches
