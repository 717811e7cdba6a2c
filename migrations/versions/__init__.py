"""One file a revision, named r0001_what.py. A released revision is never edited."""
