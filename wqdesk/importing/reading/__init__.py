"""From a grid and its layout to measurements, with a receipt."""
