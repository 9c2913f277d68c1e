"""The manual, which ships with wqdesk."""
