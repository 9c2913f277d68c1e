"""The analyst's work, and the file that holds it."""
