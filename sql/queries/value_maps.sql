-- Value by the cell of the pitch where it was earned: for each player, and for each type.
select
    step.player_id,
    competition,
    step.type,
    least(cast(floor(x * :cells / 100) as integer), :cells - 1) as along,
    least(cast(floor(y * :cells / 100) as integer), :cells - 1) as across,
    count(*) as involvements,
    sum(value) as value,
    sum(value_before) as value_before
from unnest(cast(:match_ids as integer[]), cast(:competitions as text[])) as wanted (match_id, competition)
cross join lateral (
    select valued.player_id, valued.type, value, value_before, x, y
    from involvement_values as valued
    join involvements using (match_id, seq)
    where match_id = wanted.match_id and metric = :metric and value is not null
    offset 0  -- a match at a time, which keeps every join small
) as step
group by grouping sets ((step.player_id, competition, along, across), (step.type, along, across))
