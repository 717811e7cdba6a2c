"""From the providers' files to stored matches: reading, interpreting, checking and linking."""
