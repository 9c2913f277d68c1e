"""Virtual monitoring stations, closure plans and pollution calls for water-quality analysts."""

__version__ = "2.0.0"
