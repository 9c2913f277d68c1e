"""Monitoring for less: filling a thinned record, and designing the calendar of visits."""
