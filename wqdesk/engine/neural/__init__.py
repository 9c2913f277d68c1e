"""Extreme learning machines, back-propagation and the genetic search."""
