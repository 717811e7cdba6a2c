"""Season ratings from half a season, beside what the other half brought."""

from touchline.etl.loading.matches import remove_match

LATER = """
    select match_id from (
        select match_id, ntile(2) over (
            partition by competition, season order by kickoff_at, provider_match_id
        ) as half
        from matches
    ) as halves
    where half = 2
"""
OUTCOMES = """
    select metric, competition, season, player_id, team_id, sum(minutes) as later_minutes,
        90 * sum(value) / sum(minutes) as later_per90
    from player_match_ratings
    where match_id = any(%(ids)s) and minutes > 0
    group by 1, 2, 3, 4, 5
"""


def both_halves(db):
    """It removes the later half from the database, so that no interval can have seen it."""
    later = db.column(LATER)
    outcomes = db.sql(OUTCOMES, ids=later)
    with db.engine.begin() as connection:
        for match_id in later:
            remove_match(connection, match_id)
    db.fit(retrain=True)
    halves = db.sql("select * from outfield_ratings").merge(outcomes)
    return halves.assign(is_held=halves.later_per90.between(halves.low, halves.high))
