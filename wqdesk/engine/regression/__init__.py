"""Gaussian processes, kriging and logistic regression."""
