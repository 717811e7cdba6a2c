-- The season's own prices, or else the nearest season's. The 0.1 breaks a tie for the later one.
select distinct on (player_id) player_id, market_value, wage, contract_end, season_year as price_year
from player_prices
order by player_id, abs(season_year - :year - 0.1)
