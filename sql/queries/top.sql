with chosen as (
    select
        *,
        least(max(team_matches) over (), :fewest_team_matches) as fewest_team_matches,
        array_position(
            :codes, case when detailed_position = any(cast(:detailed as text[])) then detailed_position else position end
        ) as list
    from outfield_ratings
    where metric = :metric
        and (:competition is null or competition = :competition)
        and (:seasons is null or season = any(:seasons))
        and (competition, season) not in (
            select * from unnest(cast(:unranked_competitions as text[]), cast(:unranked_seasons as text[]))
        )
),

ranked as (
    select
        row_number() over (
            partition by case when not :overall then list end order by per90 desc, player
        ) as rank,
        player, team, position, competition, season, matches, minutes, per90, shrunk_per90, low, high,
        player_id, detailed_position, list
    from chosen
    where (position = any(cast(:broad as text[])) or detailed_position = any(cast(:detailed as text[])))
        and minutes >= coalesce(
            :min_minutes, least(:floor, :share * 90 * greatest(team_matches, fewest_team_matches))
        )
)

select
    rank, player, team, position, competition, season, matches, minutes, per90, shrunk_per90, low, high,
    player_id, detailed_position
from ranked
where rank <= :limit
order by case when not :overall then list end, rank
