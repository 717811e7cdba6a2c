"""The one reader of tables: CSV, xlsx and Parquet."""
