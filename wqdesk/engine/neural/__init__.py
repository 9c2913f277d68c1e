"""Neural networks: extreme learning machines, back-propagation and the genetic search."""
