"""The main window around the pages: sidebar, menus, status bar and the Start page."""
