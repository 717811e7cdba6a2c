"""Keep apart the competitions that share a name, since ratings are grouped by that name."""

import sqlalchemy as sa

# Two providers' competitions of one name are one league, unless their countries differ or only one
# is for women. Two of one provider never are. A user's alias has the last word.
_TELL_APART = sa.text("""
    with played as (
        select record_id, provider, provider_id, name, country, gender = 'women' as is_womens
        from store.competition_records
        where record_id in (select competition_record_id from store.matches)
            and provider || ':' || provider_id
                not in (select alias from store.aliases where kind = 'competition')
    ),

    described as (
        select *, concat_ws(
            ', ',
            case when min(country) over namesakes <> max(country) over namesakes then country end,
            case when is_womens and bool_or(is_womens is not true) over namesakes then 'women' end
        ) as description
        from played
        where name is not null
        window namesakes as (partition by name)
    ),

    distinguished as (
        select record_id, nullif(concat_ws(
            ', ',
            nullif(description, ''),
            case when count(*) over alike > 1 then provider || ' ' || provider_id end
        ), '') as distinction
        from described
        window alike as (partition by name, description, provider)
    )

    update store.competition_records as stored
    set distinction = wanted.distinction
    from store.competition_records as every
    left join distinguished as wanted using (record_id)
    where stored.record_id = every.record_id
        and stored.distinction is distinct from wanted.distinction
""")


def tell_namesakes_apart(connection: sa.Connection) -> None:
    """Store for each competition that shares its name a distinction, to be shown in brackets.

    An example is the "Russia" in Premier League (Russia).
    """
    connection.execute(_TELL_APART)
