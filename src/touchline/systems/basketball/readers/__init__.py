"""Basketball in: SportVU with play-by-play, and a generic frame table."""
