"""Virtual-station models and pollution classifiers."""
