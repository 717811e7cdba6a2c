"""One player, team or match under several providers' ids."""
