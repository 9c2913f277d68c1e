"""What one cell says: a number, a date, a sign or a word."""
