create or replace view trained_models as
select system, model, trained_at, training_game_ids, learned, weights
from store.trained_models;

create or replace view model_scores as
select system, model, candidate, measure, value, sample_size
from store.trained_models,
    jsonb_to_recordset(scores)
        as score (candidate text, measure text, value double precision, sample_size integer);
