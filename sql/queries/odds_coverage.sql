select competition, season, count(priced.match_id) as with_odds, count(*) as matches
from matches
left join (select distinct match_id from odds) as priced using (match_id)
group by competition, season
having count(priced.match_id) > 0
order by competition, season
