"""Questions about basketball players and plays, and the sketching page."""
