"""Finding the same player, team or match under several providers' ids."""
