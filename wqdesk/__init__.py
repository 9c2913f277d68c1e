"""Virtual monitoring stations, closure plans and pollution calls for water-quality analysts."""

__version__ = "1.0.0"
