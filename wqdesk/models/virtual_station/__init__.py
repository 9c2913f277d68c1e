"""Virtual-station models, each fitted and applied through the same two calls."""
