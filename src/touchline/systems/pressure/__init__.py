"""Choke or Shine (Bransen et al., 2019): who performs under pressure."""
