"""Statistics with non-detects, and trend tests. docs/trend-methods.md gives the equations."""

LEVEL = 0.05
"""Of every test."""
