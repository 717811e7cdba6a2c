"""One match's events to involvements, line-ups and findings, whoever the provider is."""
