"""Every feature, in the order of the window's sidebar."""

from wqdesk.features import (
    classify,
    compare,
    data,
    estimate,
    fill,
    grade,
    loads,
    network,
    one_sample,
    overview,
    plan,
    programme,
    setup,
    summary,
    trend,
    warning,
)

FEATURES = (
    overview.FEATURE,
    data.FEATURE,
    setup.FEATURE,
    network.FEATURE,
    summary.FEATURE,
    trend.FEATURE,
    loads.FEATURE,
    compare.FEATURE,
    fill.FEATURE,
    programme.FEATURE,
    plan.FEATURE,
    estimate.FEATURE,
    grade.FEATURE,
    one_sample.FEATURE,
    classify.FEATURE,
    warning.FEATURE,
)
