"""Drawing charts in the window."""
