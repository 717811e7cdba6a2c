"""A season as one HTML file."""
