"""What a classifier tells the analyst that it chose."""

from wqdesk.language import reason, tr, tr_plural


@reason("classifier.bpnn-on-components")
def bpnn_on_components(inputs: int, nodes: int, indicators: int) -> str:
    return tr(
        "{inputs}-{nodes}-1, on {inputs} of {indicators} components", inputs=inputs, nodes=nodes, indicators=indicators
    )


@reason("classifier.bpnn-on-indicators")
def bpnn_on_indicators(inputs: int, nodes: int, indicators: int) -> str:
    return tr(
        "{inputs}-{nodes}-1, on {inputs} of {indicators} indicators, with no 85% cut",
        inputs=inputs,
        nodes=nodes,
        indicators=indicators,
    )


@reason("classifier.welm")
def welm_settings(nodes: int, c: float) -> str:
    return tr_plural("{count} node, C = {c:g}", "{count} nodes, C = {c:g}", nodes, c=c)


@reason("classifier.trees")
def tree_count(trees: int) -> str:
    return tr_plural("{count} tree", "{count} trees", trees)
