"""A scout's questions: who is like him, who is cheap, and how he would do here."""
