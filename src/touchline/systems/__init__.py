"""The other systems of Zimmermann's survey. Each is one folder, from reader to command."""
