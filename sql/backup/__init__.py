"""Backups in pg_dump's own format, which pg_restore reads with or without Touchline."""
