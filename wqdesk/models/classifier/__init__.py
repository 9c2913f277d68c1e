"""Classifiers that tell polluted samples from clean ones."""
