"""Correlations, scores, intervals and validation folds."""

COVERAGE = 0.9
"""The share of true values that an interval is meant to hold."""
