"""Questions about passes, and their pictures."""
