"""The private PostgreSQL that Touchline runs when it is given no server."""
