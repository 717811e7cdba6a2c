-- Changes whenever a fit is published, or anything is imported or matched.
create or replace view store.study_inputs as
select md5(concat_ws(
    ' ',
    (select string_agg(cast(edition_id as text), ',' order by edition_id) from store.fits),
    (select concat(extract(epoch from max(imported_at)), sum(match_id)) from store.outside_results),
    (select concat(extract(epoch from max(imported_at)), sum(player_record_id)) from store.outside_figures),
    (select sum(hashtext(cast(fact as text))) from store.club_facts as fact)
)) as inputs_digest;

create or replace view store.answers as
select
    study, pool, metric, answer, options, studied_at,
    inputs_digest = (select inputs_digest from store.study_inputs) as is_current
from store.studies;

create or replace view validation_scores as
select pool, metric, answer.*, options, studied_at, is_current
from store.answers
cross join jsonb_to_recordset(answers.answer) as answer (
    scope text, protocol text, measure text, against text, value float8, low float8, high float8,
    sample_size integer
)
where study = 'validation_scores';

create or replace view validation_folds as
select pool, metric, answer.*, studied_at, is_current
from store.answers
cross join jsonb_to_recordset(answers.answer) as answer (
    scope text, protocol text, fold text, training_matches integer, matches integer,
    alpha1 float8, alpha2 float8, beta float8, alpha1_p float8, alpha2_p float8, beta_p float8,
    brier float8
)
where study = 'validation_folds';

create or replace view validation_forecasts as
select pool, metric, answer.*, studied_at, is_current
from store.answers
cross join jsonb_to_recordset(answers.answer) as answer (
    scope text, protocol text, match_id integer, fold text, rating_lead float8, home_win float8,
    draw float8, away_win float8, brier float8
)
where study = 'validation_forecasts';

create or replace view similar_players as
select pool, metric, answer.*, options, studied_at, is_current
from store.answers
cross join jsonb_to_recordset(answers.answer) as answer (
    like_player_id integer, like_player text, rank integer, distance float8, player_id integer,
    player text, team text, competition text, season text, position text, age integer,
    minutes float8, per90 float8, market_value float8, wage float8, contract_end date
)
where study = 'similar_players';

create or replace view bargains as
select pool, metric, answer.*, options, studied_at, is_current
from store.answers
cross join jsonb_to_recordset(answers.answer) as answer (
    price text, rank integer, player_id integer, player text, team text, competition text,
    season text, position text, age integer, minutes float8, market_value float8, wage float8,
    contract_end date, price_year integer, per90 float8, percentile float8,
    price_percentile float8, surplus float8
)
where study = 'bargains';

create or replace view team_impact as
select pool, metric, answer.*, studied_at, is_current
from store.answers
cross join jsonb_to_recordset(answers.answer) as answer (
    type text, movers integer, slope float8, slope_error float8, fitted_slope float8,
    fitted_error float8, fitted_constant float8, p_value float8, correlation float8,
    stayers integer, s_correlation float8
)
where study = 'team_impact';

create or replace view team_impact_movers as
select pool, metric, answer.*, studied_at, is_current
from store.answers
cross join jsonb_to_recordset(answers.answer) as answer (
    player_id integer, player text, from_team text, to_team text, between_leagues boolean,
    delta_p float8, delta_t float8
)
where study = 'team_impact_movers';

create or replace view team_impact_stayers as
select pool, metric, answer.*, studied_at, is_current
from store.answers
cross join jsonb_to_recordset(answers.answer) as answer (
    player_id integer, player text, team text, season text, s1 float8, s2 float8
)
where study = 'team_impact_stayers';

create or replace view transfer_predictions as
select pool, metric, answer.*, studied_at, is_current
from store.answers
cross join jsonb_to_recordset(answers.answer) as answer (
    player_id integer, player text, position text, season text, minutes float8, from_team text,
    to_team_id integer, to_team text, per90 float8, delta_t float8, predicted float8, low float8,
    high float8, level float8, slope float8, slope_error float8, movers integer,
    between_leagues boolean
)
where study = 'transfer_predictions';

create or replace view match_predictions as
select pool, metric, answer.*, studied_at, is_current
from store.answers
cross join jsonb_to_recordset(answers.answer) as answer (
    home_team_id integer, home_team text, away_team_id integer, away_team text, home_win float8,
    draw float8, away_win float8, strength_lead float8, rating_lead float8, has_line_ups boolean,
    between_leagues boolean
)
where study = 'match_predictions';
