"""What the features' pages are built on."""
