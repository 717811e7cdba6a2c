-- Make way for a pool's new statistics, and list the rated matches that need counting.
-- A match that is held back still has a place in the table, if its final score is known.
with wanted as (
    select
        match_id,
        md5(concat_ws(' ', :counting, extract(epoch from built_at), competition, is_held)) as digest,
        competition, c.season, c.kickoff_at, c.home_record_id, c.away_record_id, home_goals,
        away_goals, is_held
    from store.counted_matches as c
    join store.matches using (match_id)
    where pool = :pool and (not is_held or has_official_score)
),

renewed as (
    insert into store.stat_matches
    select * from wanted
    where (match_id, digest) not in (select match_id, digest from store.stat_matches)
    on conflict (match_id) do update
    set (
        digest, competition, season, kickoff_at, home_record_id, away_record_id, home_goals,
        away_goals, is_held
    ) = (
        excluded.digest, excluded.competition, excluded.season, excluded.kickoff_at,
        excluded.home_record_id, excluded.away_record_id, excluded.home_goals, excluded.away_goals,
        excluded.is_held
    )
    returning match_id, is_held
)

select match_id, is_held from renewed order by match_id
