"""Each result's tables and charts, defined once for the window, the terminal and the workbook."""
