-- Season ratings from the published match ratings, whatever made those. The sweep has left no others.
-- Text is slow to sort by, so the million rows are hashed, and only then joined to anything.
with by_record as materialized (
    select
        edition_id,
        metric,
        competition,
        season,
        player_record_id,
        team_record_id,
        position,
        detailed_position,
        count(*) as matches,
        count(*) filter (where is_starter) as starts,
        -- Exact, so that the order of loading cannot decide between two positions.
        sum(cast(round(minutes * 60000) as bigint)) as ticks,
        sum(value) as total,
        sum(value * value) as value_squares,
        sum(value * minutes) / 90 as products,
        sum(minutes * minutes) / 8100 as length_squares
    from store.match_ratings
    group by edition_id, metric, competition, season, player_record_id, team_record_id, position, detailed_position
),

by_detailed_position as (
    select
        metric,
        competition,
        season,
        player_id,
        team_id,
        position,
        detailed_position,
        sum(sum(ticks)) over (partition by metric, competition, season, player_id, team_id, position) as position_ticks,
        max(version) as version,
        sum(matches) as matches,
        sum(starts) as starts,
        sum(ticks) as ticks,
        sum(total) as total,
        sum(value_squares) as value_squares,
        sum(products) as products,
        sum(length_squares) as length_squares
    from by_record
    join store.fit_metrics using (edition_id, metric)
    join store.player_records as player on player.record_id = player_record_id
    join store.team_records as team on team.record_id = team_record_id
    group by metric, competition, season, player_id, team_id, position, detailed_position
),

-- An edition's metrics all cover the same matches, so one of them is counted.
coverage as materialized (
    select metric, competition, season, team_id, count(*) as team_matches
    from (
        select distinct edition_id, competition, season, team_record_id, match_id
        from store.match_ratings
        where (edition_id, metric) in (select edition_id, min(metric) from store.fit_metrics group by 1)
    ) as played
    join store.fit_metrics using (edition_id)
    join store.team_records as team on team.record_id = team_record_id
    group by metric, competition, season, team_id
),

-- A spell's length is in matches of 90 minutes. Its surprise is how far his matches strayed from
-- his own rate, and grows with exposure as variance does with degrees of freedom.
spells as (
    select
        *,
        greatest(value_squares - 2 * products * total / length + length_squares * (total / length) ^ 2, 0) as surprise,
        greatest(length - length_squares / length, 0) as exposure
    from (
        select
            metric,
            competition,
            season,
            player_id,
            team_id,
            max(version) as version,
            (array_agg(position order by position_ticks desc, position))[1] as position,
            (array_agg(
                detailed_position order by position_ticks desc, position, ticks desc, detailed_position
            ))[1] as detailed_position,
            sum(matches) as matches,
            sum(starts) as starts,
            cast(sum(ticks) / 60000 as double precision) as minutes,
            nullif(cast(sum(ticks) / 60000 as double precision) / 90, 0) as length,
            sum(total) as total,
            sum(value_squares) as value_squares,
            sum(products) as products,
            sum(length_squares) as length_squares
        from by_detailed_position
        group by metric, competition, season, player_id, team_id
    ) as summed
),

-- Empirical Bayes. `chance` is the variance of one match about a player's level; until players
-- have two matches, the variance of all ratings stands in for it.
peers as (
    select
        *,
        sum(total) over alike / sum(length) over alike as usual,
        (sum(surprise) over alike + var_pop(total / sqrt(length)) over league)
            / (sum(exposure) over alike + 1) as chance
    from spells
    window league as (partition by metric, competition, season),
        alike as (partition by metric, competition, season, position)
),

-- Before we see him play, we guess his rating from his position and his team. If his teammates rate
-- 0.1 above the usual for their positions, we guess that he does too.
priors as (
    select
        *,
        usual + (sum(total - usual * length) over side - (total - usual * length))
            / (sum(length) over side - length + 20) as prior
    from peers
    window side as (partition by metric, competition, season, team_id, position = 'GK')
),

-- Levels vary about the priors by what chance leaves unexplained. The smaller chance is beside
-- that, the more his own matches are trusted. The prior counts for 0.5 to 200 matches.
beliefs as (
    select
        *,
        length / (length + least(greatest(
            chance / greatest(
                sum((total - prior * length) ^ 2 / length - chance) over alike / sum(length) over alike,
                1e-30
            ),
            0.5
        ), 200)) as trust,
        -- Those who do more vary more.
        (surprise + 10 * chance) / (exposure + 10) / length as own_variance
    from priors
    window alike as (partition by metric, competition, season, position)
)

insert into store.season_ratings (
    metric, competition, season, player_record_id, team_record_id, version, position, matches,
    starts, team_matches, minutes, total, shrunk_per90, shrunk_error, margin, detailed_position
)
select
    metric,
    competition,
    season,
    player_id,
    team_id,
    version,
    position,
    matches,
    starts,
    team_matches,
    minutes,
    total,
    prior + trust * (total / length - prior),
    sqrt(trust * own_variance),
    -- 80% of a normal curve: for the luck of as many minutes again, the doubt about his level, and
    -- a change of form, which is about a fifth of the variance between players.
    1.2816 * sqrt((1 + trust + 0.2 * trust / (1 - trust)) * own_variance),
    detailed_position
from beliefs
join coverage using (metric, competition, season, team_id)
