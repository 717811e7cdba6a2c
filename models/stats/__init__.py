"""The usual football statistics: what each means, and how it is counted."""
