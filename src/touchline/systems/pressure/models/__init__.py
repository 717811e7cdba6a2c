"""The models of pressure: win probability, stakes, and the options of a player on the ball."""
