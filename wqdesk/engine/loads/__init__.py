"""Annual loads from samples and daily flow. docs/load-methods.md gives the equations."""
