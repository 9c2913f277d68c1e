"""Sentences, tables and charts as plain data. The window, the terminal and the report all draw these."""
