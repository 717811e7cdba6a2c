-- Each player's imported position in each season that he played. One that is given for that season
-- goes before one for any season, and then the latest import counts.
delete from store.given_positions;

with given as (
    select player_id, season_year, position, detailed_position, imported_at, figure_id
    from store.outside_figures
    join store.player_records on record_id = player_record_id
    where kind = 'position'
),

played as (
    select
        record_id, player_id, season, a.position, a.detailed_position, a.minutes,
        coalesce(store.season_year(season), cast(extract(year from kickoff_at) as integer)) as season_year
    from store.appearances as a
    join store.player_records on record_id = player_record_id
    join store.matches using (match_id)
    where player_id in (select player_id from given)
),

chosen as (
    select distinct on (record_id, season) record_id, season, given.position, given.detailed_position
    from played
    join given using (player_id)
    where given.season_year in (played.season_year, 0)
    order by record_id, season, given.season_year desc, imported_at desc, figure_id
),

-- For a table that says only W, we take the flank on which he played longest, if he ever did.
usual as (
    select distinct on (record_id, season, position) record_id, season, position, detailed_position
    from played
    group by record_id, season, position, detailed_position
    order by record_id, season, position, sum(minutes) desc, detailed_position
)

insert into store.given_positions
select record_id, season, position, coalesce(chosen.detailed_position, usual.detailed_position)
from chosen
left join usual using (record_id, season, position)
