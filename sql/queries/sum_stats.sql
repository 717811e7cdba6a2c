-- Seasons' statistics from their matches'. The season ratings of xg give positions and minutes.
delete from store.stat_matches
where match_id not in (
    select match_id from store.counted_matches join store.matches using (match_id)
    where not is_held or has_official_score
    union all
    select match_id from store.stat_appearances
);
delete from store.player_match_stats where match_id not in (select match_id from store.stat_matches);
delete from store.team_match_stats where match_id not in (select match_id from store.stat_matches);
delete from store.pass_maps where match_id not in (select match_id from store.stat_matches);

-- A season is summed again only if one of its matches, or who is who in it, has changed.
with parts as (
    select competition, season, concat_ws(' ', match_id, digest, home.team_id, away.team_id) as part
    from store.stat_matches
    join store.team_records as home on home.record_id = home_record_id
    join store.team_records as away on away.record_id = away_record_id
    union all
    select
        competition, season,
        concat_ws(' ', player_record_id, team_record_id, position, detailed_position, matches, minutes)
    from store.season_ratings
    where metric = 'xg'
),

digests as (
    select competition, season, md5(cast(sum(hashtextextended(part, 0)) as text)) as digest
    from parts
    group by competition, season
),

gone as (
    delete from store.stat_seasons where (competition, season) not in (select competition, season from digests)
)

insert into store.stat_seasons
select competition, season, digest, true from digests
on conflict (competition, season) do update
set digest = excluded.digest, has_changed = stat_seasons.digest <> excluded.digest;

delete from store.player_season_stats
where (competition, season) not in (select competition, season from store.stat_seasons where not has_changed);
delete from store.percentiles
where (competition, season) not in (select competition, season from store.stat_seasons where not has_changed);
delete from store.team_season_stats
where (competition, season) not in (select competition, season from store.stat_seasons where not has_changed);

analyze store.stat_seasons, store.stat_matches, store.player_match_stats (match_id, player_record_id),
    store.team_match_stats (match_id, is_home), store.pass_maps (match_id, player_record_id);

with totals as (
    select
        competition,
        season,
        player_id as player_record_id,
        team_id as team_record_id,
        sum(minutes_in_possession) as minutes_in_possession,
        sum(minutes_out_of_possession) as minutes_out_of_possession,
        ${player.totals}
    from store.player_match_stats
    join store.stat_appearances using (match_id, player_record_id)
    join store.player_records as player on player.record_id = player_record_id
    join store.team_records as team on team.record_id = team_record_id
    where match_id = any(array(
        select match_id from store.stat_matches join store.stat_seasons using (competition, season) where has_changed
    ))
    group by competition, season, player_id, team_id
),

spells as (
    select *, max(team_matches) over (partition by competition, season) as most_matches
    from store.season_ratings
    where metric = 'xg'
)

insert into store.player_season_stats (
    competition, season, player_record_id, team_record_id, position, detailed_position, matches,
    starts, minutes, is_regular, ${player.names}
)
select
    competition, season, player_record_id, team_record_id, position, detailed_position, matches,
    starts, minutes,
    minutes >= least(:regular_minutes, :regular_share * 90 * greatest(most_matches, :fewest_matches)),
    ${player.shown}
from spells
join totals using (competition, season, player_record_id, team_record_id);

-- A percentile is the share of his peers whom he beats, with half of those whom he ties, himself
-- among them. Text is slow to sort by, so players and groups are numbered first.
with grouped as (
    select
        competition, season, player_record_id, team_record_id, position,
        store.peer_group(position, detailed_position) as own_group,
        array[${player.per90s}] as figures
    from store.player_season_stats
    join store.stat_seasons using (competition, season)
    where is_regular and has_changed
),

-- No. 6s or No. 10s who are too few to make a group join the No. 8s.
merged as (
    select
        *,
        case
            when count(*) over (partition by competition, season, own_group) < :smallest_group then position
            else own_group
        end as peer_group
    from grouped
),

regulars as materialized (
    select
        *,
        row_number() over () as regular_id,
        dense_rank() over (order by competition, season, peer_group) as group_id,
        count(*) over (partition by competition, season, peer_group) as peers
    from merged
),

places as (
    select
        regular_id,
        place,
        rank() over in_order - 1 + count(figure) over in_order as twice_beaten,
        count(figure) over (partition by group_id, place) as known,
        figure
    from regulars
    cross join unnest(figures) with ordinality as each_stat (figure, place)
    join stats using (place)
    -- Rounded, so that the order of a sum cannot break a tie.
    window in_order as (
        partition by group_id, place order by round(1e9 * case when is_lower_better then -figure else figure end)
    )
),

by_regular as (
    select
        regular_id,
        array_agg(
            case when figure is not null and known >= :fewest_peers then 50 * cast(twice_beaten as double precision) / known end
            order by place
        ) as percentiles
    from places
    group by regular_id
)

insert into store.percentiles
select competition, season, player_record_id, team_record_id, peer_group, peers, percentiles
from regulars
join by_regular using (regular_id);

with sides as (
    select team_id, results.*
    from store.results
    join store.team_records on record_id = team_record_id
    where (competition, season) in (select competition, season from store.stat_seasons where has_changed)
),

standings as (
    select
        competition,
        season,
        team_id,
        count(*) as played,
        count(*) filter (where result = 'W') as won,
        count(*) filter (where result = 'D') as drawn,
        count(*) filter (where result = 'L') as lost,
        sum(points) as points,
        sum(goals) as goals,
        sum(goals_against) as goals_against,
        right(string_agg(result, '' order by kickoff_at), 5) as form
    from sides
    group by competition, season, team_id
),

totals as (
    select competition, season, team_id, count(*) as matches, ${team.totals}
    from sides
    join store.team_match_stats using (match_id, is_home)
    group by competition, season, team_id
)

insert into store.team_season_stats (
    competition, season, team_record_id, place, played, won, drawn, lost, points, goals,
    goals_against, form, matches, ${team.names}
)
select
    competition, season, team_id,
    rank() over (partition by competition, season order by points desc, goals - goals_against desc, goals desc),
    played, won, drawn, lost, points, goals, goals_against, form, coalesce(matches, 0),
    ${team.shown}
from standings
left join totals using (competition, season, team_id);

analyze store.player_season_stats (competition, season, player_record_id, team_record_id),
    store.percentiles (competition, season, player_record_id, team_record_id),
    store.team_season_stats (competition, season, team_record_id)
