create or replace view game_pressure as
select pool, metric, answer.*, studied_at, is_current
from store.answers
cross join jsonb_to_recordset(answers.answer) as answer (
    match_id integer, competition text, season text, played_on date, team_id integer, team text,
    opponent text, is_home boolean, pressure float8, method text, importance float8, ambition text,
    recent_points float8, form float8, is_rivalry boolean, crowd float8, coach_days float8
)
where study = 'game_pressure';

create or replace view win_probabilities as
select pool, metric, answer.*, studied_at, is_current
from store.answers
cross join jsonb_to_recordset(answers.answer) as answer (
    match_id integer, frame integer, minute float8, home_win float8, draw float8, away_win float8,
    home_pressure float8, away_pressure float8
)
where study = 'win_probabilities';

create or replace view pressure_ratings as
select pool, metric, answer.*, studied_at, is_current
from store.answers
cross join jsonb_to_recordset(answers.answer) as answer (
    player_id integer, player text, team text, position text, competition text, season text,
    aspect text, type text, level text, minutes float8, actions integer, value float8, error float8,
    low float8, high float8, percentile float8
)
where study = 'pressure_ratings';

create or replace view pressure_differences as
select pool, metric, answer.*, studied_at, is_current
from store.answers
cross join jsonb_to_recordset(answers.answer) as answer (
    player_id integer, player text, team text, position text, competition text, season text,
    aspect text, type text, under_pressure float8, otherwise float8, difference float8, low float8,
    high float8, z float8, verdict text
)
where study = 'pressure_differences';
