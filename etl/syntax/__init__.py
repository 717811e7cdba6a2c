"""XML, JSON and single fields, read so that an error says where it is."""
