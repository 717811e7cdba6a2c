-- The counts that a run ends with, as jobs/runs.py describes them.
select
    (select count(*) from store.counted_matches where not is_held) as counted,
    (select count(*) from store.counted_matches where is_held) as held,
    (
        select count(distinct match_id)
        from store.findings join store.counted_matches using (match_id)
        where severity = 'error' and not is_held
    ) as suspect,
    (
        select string_agg(distinct model, ', ') from fits
        join store.trained_fits using (fit_id)
        where not is_pinned and model <> 'xg' and 2 * matches <= (
            select count(*) from store.counted_matches where pool = fits.pool and not is_held
        )
    ) as outgrown
