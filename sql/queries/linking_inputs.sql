-- A digest of everything that links are made from.
select md5(concat_ws(
    ' ',
    (select sum(hashtextextended(concat(record_id, ' ', name), 0)) from store.team_records),
    (
        select sum(hashtextextended(concat_ws(' ', record_id, name, full_name, birth_date - date '2000-01-01'), 0))
        from store.player_records
    ),
    (select sum(hashtextextended(concat(match_id, ' ', extract(epoch from built_at)), 0)) from store.matches),
    (select sum(match_id) from store.deliveries where is_accepted),
    (select sum(record_id) from store.competition_records where gender = 'women'),
    (select sum(hashtextextended(concat_ws(' ', kind, alias, same_as), 0)) from store.aliases)
))
