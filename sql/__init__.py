"""Everything that knows PostgreSQL: tables, views, queries, bulk copy, the embedded server."""
