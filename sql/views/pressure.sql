-- Involvements have no cards, so these are read from the events: Opta's type 17, Wyscout's tags, and
-- StatsBomb's fouls and bad behaviour. A card that was delivered twice is here once.
create or replace view cards as
select distinct
    match_id,
    e.period,
    e.clock_seconds,
    e.provider_team_id = home.provider_id as is_home,
    e.provider_player_id,
    case d.provider
        when 'wyscout' then not qualifiers ? '1702'
        when 'statsbomb' then qualifiers @? '$.*.card.id ? (@ != 7)'
        else not qualifiers ? '31'
    end as is_dismissal
from store.events as e
join store.deliveries as d using (match_id)
join store.matches as m using (match_id)
join store.team_records as home on home.record_id = m.home_record_id
where m.duplicate_of is null and e.period between 1 and 4 and e.provider_player_id is not null
    and case d.provider
        when 'wyscout' then qualifiers ?| array['1701', '1702', '1703']
        when 'statsbomb' then qualifiers @? '$.*.card'
        else e.provider_type_id = 17 and qualifiers ?| array['31', '32', '33']
    end;

create or replace view club_context as
select kind, own.team_id, other.team_id as other_team_id, day, value
from store.club_facts
join store.team_records as own on own.record_id = team_record_id
left join store.team_records as other on other.record_id = other_record_id;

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
