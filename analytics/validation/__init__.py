"""Whether a metric deserves trust: forecasts, steadiness, and agreement with others."""
