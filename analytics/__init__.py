"""Questions about ratings: rankings, scouting, forecasts, validation and the report."""
