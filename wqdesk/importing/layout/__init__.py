"""What each row and column of a sheet holds."""
