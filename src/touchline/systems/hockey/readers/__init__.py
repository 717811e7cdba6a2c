"""Ice hockey in: NHL play-by-play, a generic event table, and salaries."""
