"""Virtual monitoring stations, closure plans and pollution classification for water-quality analysts."""

__version__ = "2.0.0"
