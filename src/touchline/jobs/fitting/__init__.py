"""Bringing the models and the ratings up to date with the stored matches."""
