"""Preparing inputs: scaling, principal components and missing values."""
