"""The principal components of a classifier's indicators."""

import numpy as np

from wqdesk.analysis.classify import Classification
from wqdesk.engine.preparation.pca import KEPT_SHARE, components_kept
from wqdesk.presentation.charts import Chart, Trace
from wqdesk.presentation.colours import BLUE, GOOD, GREY, ORANGE, RED, correlation_fills
from wqdesk.presentation.columns import texts_where
from wqdesk.presentation.views import View
from wqdesk.views.table import View as titled_view
from wqdesk.views.table import column, square


def pca_views(found: Classification) -> list[View]:
    pca, names = found.pca, found.indicators
    share, kept = pca.eigenvalues / pca.eigenvalues.sum(), components_kept(pca.eigenvalues)
    scree = Chart(
        "Scree plot",
        "Component",
        "Share of the variance",
        (
            Trace("Contribution", "Component", "Contribution", "estimate", BLUE),
            Trace("Cumulative", "Component", "Cumulative", "estimate", ORANGE),
            Trace("85%", "Component", "Cut", "dashed", GREY),
        ),
    )
    eigenvalues = titled_view(
        "Eigenvalues",
        [
            column("Component", np.arange(len(share)) + 1, "count"),
            column("Eigenvalue", pca.eigenvalues, "ratio"),
            column("Contribution", share, "percent"),
            column(
                "Cumulative",
                share.cumsum(),
                "percent",
                fills=np.where(np.arange(len(share)) < kept, GOOD, "").astype(object),
            ),
            column("Cut", np.full(len(share), KEPT_SHARE), "percent"),
        ],
        f"The first {kept} of {len(share)} components of the standardised indicators reach 85% of the variance.",
        [scree],
    )
    loadings = [
        column(f"PC{i + 1}", one, "ratio", fills=correlation_fills(one)) for i, one in enumerate(pca.loadings.T)
    ]
    views = [
        eigenvalues,
        titled_view(
            "Loadings", [column("Indicator", names), *loadings], "Each indicator's correlation with each component."
        ),
        square(
            "Indicator correlations",
            "Indicator",
            names,
            pca.correlation,
            "ratio",
            "With gaps filled by the median.",
            correlation_fills(pca.correlation),
        ),
    ]
    if len(share) > 1:
        order, clean = np.argsort(found.positive, kind="stable"), int((~found.positive).sum())
        traces = (
            Trace("Clean", "PC1", "PC2", "hollow", BLUE, slice(clean)),
            Trace("Polluted", "PC1", "PC2", "crosses", RED, slice(clean, None)),
        )
        columns = [column(f"PC{i + 1}", found.pca_scores[order, i], "ratio") for i in (0, 1)]
        chart = Chart("Samples on the first two components", f"PC1 ({share[0]:.0%})", f"PC2 ({share[1]:.0%})", traces)
        views.append(
            titled_view(
                "Scores",
                [column("Class", texts_where(found.positive[order], "polluted", "clean")), *columns],
                "",
                [chart],
                chart_only=True,
            )
        )
    return views
