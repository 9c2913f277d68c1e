"""Training classifiers of pollution, and classifying new samples."""

LEAST_PER_CLASS = 5
"""Of polluted samples, and of clean ones, to learn from or to be judged on."""
