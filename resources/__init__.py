"""Data files that ship with wqdesk."""
