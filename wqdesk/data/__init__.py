"""The nouns: measurements, period panels, river networks and standards."""
