"""One module for each page of the window."""

PAGES = {
    "Start": "",
    "Data": "Import a spreadsheet to see its results, its gaps and what became of every cell.",
    "Network": "Import a spreadsheet to see which stations follow each other, and how far apart they are.",
    "Compare": "Import a spreadsheet, then see here which model would best stand in for a station.",
    "Plan": "Import a spreadsheet, then judge here which stations could close.",
    "Estimate": "Open a project with an adopted plan, or import a spreadsheet and adopt one on the Plan page.",
    "Pollution": "Import a spreadsheet, then grade its samples by a standard or train a classifier here.",
}
"""In the order of the work, each with what it says while there is no data."""
