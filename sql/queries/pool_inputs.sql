-- Each pool's matches, and a digest of everything that its ratings are made from.
with casts as (
    select
        match_id,
        sum(hashtextextended(concat_ws(' ', match_id, player_id, team_id, position, detailed_position), 0)) as digest
    from store.placed_appearances
    group by match_id
)

select
    pool,
    array_agg(match_id order by match_id) as match_ids,
    md5(concat(
        store.matches_digest(array_agg(match_id)),
        string_agg(concat(competition, ' ', digest), ',' order by match_id)
    )) as digest,
    -- Matches that are held back, but whose scores stand in the table.
    (
        select store.matches_digest(array_agg(match_id))
        from store.counted_matches as held join store.matches using (match_id)
        where held.pool = counted_matches.pool and is_held and has_official_score
    ) as scores_digest
from store.counted_matches
left join casts using (match_id)
where not is_held
group by pool
order by count(*) desc, pool
