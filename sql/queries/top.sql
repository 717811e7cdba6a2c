with chosen as (
    select *, least(max(team_matches) over (), :fewest_team_matches) as fewest_team_matches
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
            partition by case when not :overall then position end order by per90 desc, player
        ) as rank,
        player, team, position, competition, season, matches, minutes, per90, shrunk_per90, low, high,
        player_id
    from chosen
    where position = any(:positions)
        and minutes >= coalesce(
            :min_minutes, least(:floor, :share * 90 * greatest(team_matches, fewest_team_matches))
        )
)

select * from ranked
where rank <= :limit
order by case when not :overall then array_position(:positions, position) end, rank
