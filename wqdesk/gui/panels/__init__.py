"""Panels that show whole views, made of widgets and charts."""
