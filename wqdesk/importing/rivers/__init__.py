"""River networks, from tables and from mapped lines."""
