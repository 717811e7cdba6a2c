"""The Goal Impact Metric (Liu and Schulte, 2018), and its baselines."""
