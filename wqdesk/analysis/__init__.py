"""The use cases: settings in, results out."""
