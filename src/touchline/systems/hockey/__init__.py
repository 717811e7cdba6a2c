"""Ice hockey: events in, and each skater's Goal Impact Metric (GIM) out."""
