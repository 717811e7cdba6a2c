"""Feeds in: files, readers, interpreters, checks and loading."""
