"""Questions about hockey players, and their pictures."""
