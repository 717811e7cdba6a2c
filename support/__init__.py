"""What tests and benchmarks share: invented feeds, real data, and a database to ask."""
