"""Files to cells, cells to a layout, and a layout to measurements with a receipt."""
