"""Every feature, in the order of the window's sidebar."""

from wqdesk.features import classify, compare, data, estimate, grade, network, plan, setup, summary, trend, warning

FEATURES = (
    data.FEATURE,
    setup.FEATURE,
    network.FEATURE,
    trend.FEATURE,
    summary.FEATURE,
    compare.FEATURE,
    plan.FEATURE,
    estimate.FEATURE,
    grade.FEATURE,
    classify.FEATURE,
    warning.FEATURE,
)
