"""The dialog that shows a file and asks what it leaves open."""
