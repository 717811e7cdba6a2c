"""Tracking in: freeze-frame tables, and providers' files by way of kloppy."""
