"""What long work needs: progress, workers and safe file writing."""
