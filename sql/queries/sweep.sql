-- Whatever no published fit points to: the fits just replaced, and the drafts of killed runs.
delete from store.fits where edition_id is null;
delete from store.states where fit_id not in (select fit_id from store.fits);
delete from store.state_action_pairs where fit_id not in (select fit_id from store.fits);
delete from store.transitions where fit_id not in (select fit_id from store.fits);
delete from store.state_paths where settings_digest not in (select settings_digest from store.fits);
delete from store.retired_paths;
delete from store.action_values where fit_id not in (select fit_id from store.fits);
delete from store.impacts where edition_id not in (select edition_id from store.fits);
delete from store.fit_metrics where edition_id not in (select edition_id from store.fits);
delete from store.match_ratings where edition_id not in (select edition_id from store.fits);
delete from store.season_ratings;

-- The planner needs only rough figures, and the usual sample would be a tenth of a night's work.
set local default_statistics_target = 25;
analyze store.fits, store.states, store.state_action_pairs, store.impacts,
    store.state_paths (match_id, settings_digest), store.action_values (match_id, fit_id, metric),
    store.fit_metrics, store.match_ratings (edition_id, metric, match_id, player_record_id, team_record_id, competition, season)
