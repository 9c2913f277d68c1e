"""The blend's constants. Its version includes their digest, so changing one refits what projects have saved."""

from dataclasses import dataclass, field

from wqdesk.engine.regression.gaussian_process import ProcessConstants


@dataclass(frozen=True)
class PriorVariances:
    """The share of the target's variance that each part of the kernel is expected to explain."""

    # Linear parts.
    intercept: float = 1.0
    station_mean: float = 0.125
    lasting_shift: float = 0.005
    previous_mean: float = 0.003
    season_wave: float = 0.004
    close_station: float = 0.06
    far_station: float = 0.025
    side_series: float = 0.0007
    side_series_at_full_variance: int = 40
    """More side series than this share the variance of this many."""

    # Smooth parts.
    season: float = 0.01
    close_stations: float = 0.045
    all_series: float = 0.035
    slow_drift: float = 0.025
    fast_drift: float = 0.04
    drifting_season: float = 0.012

    noise: float = 0.21


_PROCESS = ProcessConstants(
    slow_drift_years=10.0,
    fast_drift_years=0.6,
    newton_steps=4,
    largest_step=2.0,
    own_spread=1.15,
    shared_spread=1.75,
    least_noise=3e-5,
    degrees_of_freedom=2.5,
    outlier_cap=9.0,
    most_anchors=300,
    long_record_fits=2,
)


@dataclass(frozen=True)
class BlendConstants:
    """They were chosen on the four benchmark rivers.

    A station series is the target's parameter at an open station. A side series is any other parameter.
    Sizes are in standard deviations on the asinh scale, unless they say otherwise.
    """

    # Which series are inputs.
    most_stations: int = 40
    most_side_series: int = 80
    close_stations: int = 4
    """How many of the best correlated stations count as close."""
    least_shared_periods: int = 8
    least_shared_share: float = 0.1
    """A series must share with the target at least this share of the periods that the best one does."""
    summary_rows: int = 3000
    """Scales and correlations of a longer record are learned on this many periods."""
    most_rows: int = 12_000
    """A longer record is fitted on this many of its periods. More gain under 0.3%."""

    # Scaling, and limits on one input's influence.
    knee_share: float = 0.9
    """The asinh scale's knee, as a share of a series' median size."""
    clip_margin: float = 1.5
    """How far past its training range an input is believed."""
    side_series_limit: float = 2.25
    outlier_limit: float = 1.9
    """How far a station may depart from what the others imply, in its usual departures."""
    outlier_ridge: float = 0.1
    outlier_passes: int = 2

    # The stations' mean, and its lasting shift.
    mean_weight_power: float = 4.5
    """A station's weight is its correlation with the target, to this power."""
    least_correlation: float = 0.01
    season_ridge: float = 1.0
    memory_years: float = 1.3
    """The time constant of the running mean that measures the lasting shift."""
    shift_shrinkage: float = 3.0
    """That mean is drawn toward zero as if by this many periods with no shift."""
    shift_carry: float = 0.8
    """The share of a lasting shift that is passed on directly to a target that is uncorrelated with the stations."""

    # Length scales of the Matérn kernels.
    season_length: float = 2**0.5
    close_stations_length: float = 1.2
    close_stations_season_length: float = 2.0
    all_series_length: float = 1.35
    side_series_relevance: float = 0.66
    """A side series' weight in the distance, beside an equally correlated station series'."""

    variances: PriorVariances = field(default_factory=PriorVariances)
    process: ProcessConstants = _PROCESS
