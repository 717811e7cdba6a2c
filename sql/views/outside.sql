-- Of two files that have one match, the later import counts.
create or replace view odds as
select distinct on (match_id, bookmaker)
    match_id,
    bookmaker,
    home_odds,
    draw_odds,
    away_odds,
    1 / home_odds / book as home_win,
    1 / draw_odds / book as draw,
    1 / away_odds / book as away_win
from store.outside_results
cross join jsonb_each(offers) as offer (bookmaker, prices)
cross join lateral (
    select
        cast(prices -> 0 as double precision) as home_odds,
        cast(prices -> 1 as double precision) as draw_odds,
        cast(prices -> 2 as double precision) as away_odds
) as prices
cross join lateral (select 1 / home_odds + 1 / draw_odds + 1 / away_odds as book) as margin
where match_id is not null
order by match_id, bookmaker, imported_at desc, result_id desc;

create or replace view imported_results as
select division, played_on, home_name, away_name, home_goals, away_goals, match_id
from store.outside_results;

-- Of every feed's copy of a match, whichever copy counts.
create or replace view outside_match_ratings as
select
    case d.provider when 'whoscored' then 'WhoScored' else d.provider end as source,
    coalesce(m.duplicate_of, m.match_id) as match_id,
    player_id,
    player,
    a.provider_rating as rating
from store.appearances as a
join store.matches as m using (match_id)
join store.deliveries as d using (match_id)
join store.player_names on record_id = player_record_id
left join store.deliveries as counted on counted.match_id = m.duplicate_of
where a.provider_rating is not null and counted.provider is distinct from d.provider;

-- A table that the user imported under a feed's name takes the place of that season's means.
create or replace view outside_ratings as
select source, season_year, player_id, player, avg(rating) as rating
from store.outside_figures
join store.player_names as player on player.record_id = player_record_id
where kind = 'rating'
group by source, season_year, player_id, player
union all
select source, cast(season_year as smallint), player_id, player, avg(rating)
from outside_match_ratings as given
join matches using (match_id)
where not is_held and not exists (
    select from store.outside_figures as imported
    where (imported.kind, imported.source, imported.season_year) = ('rating', given.source, matches.season_year)
)
group by source, season_year, player_id, player;

-- Each figure comes from the latest import that has it, so values and wages may come apart.
create or replace view player_prices as
select
    season_year,
    player_id,
    player,
    (array_agg(market_value order by market_value is null, imported_at desc, figure_id))[1] as market_value,
    (array_agg(wage order by wage is null, imported_at desc, figure_id))[1] as wage,
    (array_agg(contract_end order by contract_end is null, imported_at desc, figure_id))[1] as contract_end
from store.outside_figures
join store.player_names as player on player.record_id = player_record_id
where kind = 'price'
group by season_year, player_id, player;

create or replace view unmatched as
select 'player' as kind, source, name as alias, team, max(candidates) as candidates, count(*) as occurrences
from store.outside_figures
where player_record_id is null
group by source, name, team
union all
select 'team', division, name, '', null, count(*)
from store.outside_results
cross join unnest(array[home_name, away_name]) as name
group by division, name
having count(match_id) = 0;

create or replace view club_context as
select kind, own.team_id, other.team_id as other_team_id, day, value
from store.club_facts
join store.team_records as own on own.record_id = team_record_id
left join store.team_records as other on other.record_id = other_record_id;
