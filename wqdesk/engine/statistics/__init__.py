"""Correlations, scores, intervals and validation folds."""
