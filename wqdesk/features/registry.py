"""Every feature, in the order of the window's sidebar."""

from wqdesk.features import classify, compare, data, estimate, grade, network, plan, warning

FEATURES = (
    data.FEATURE,
    network.FEATURE,
    compare.FEATURE,
    plan.FEATURE,
    estimate.FEATURE,
    grade.FEATURE,
    classify.FEATURE,
    warning.FEATURE,
)
