"""What every other part may use. It knows no feed, no model and no database."""
