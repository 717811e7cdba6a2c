"""What comes from outside the feeds: odds, other people's ratings, and prices."""
