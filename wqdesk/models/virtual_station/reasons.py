"""What virtual-station models tell the analyst: what they chose, and why they could not be fitted."""

from wqdesk.data.names import listed_stations, station_in_words
from wqdesk.language import duration, fixed_reason, reason, tr, tr_noop, tr_plural

# What a fit chose.

INVERSE_SQUARE = fixed_reason("model.inverse-square", tr_noop("weights 1 / distance²"))


@reason("model.blend-inputs")
def blend_inputs(series: int, stations: int) -> str:
    return tr_plural(
        "{series} series at {count} station", "{series} series at {count} stations", stations, series=series
    )


@reason("model.nodes")
def hidden_nodes(nodes: int) -> str:
    return tr_plural("{count} node", "{count} nodes", nodes)


@reason("model.elm")
def elm_settings(nodes: int, c: float) -> str:
    return tr_plural("{count} node, C = {c:g}", "{count} nodes, C = {c:g}", nodes, c=c)


@reason("model.denoising-elm")
def denoising_elm_settings(nodes: int, layers: int, c: float) -> str:
    return tr_plural(
        "{nodes} nodes, {count} layer, C = {c:g}", "{nodes} nodes, {count} layers, C = {c:g}", layers, nodes=nodes, c=c
    )


@reason("model.contractive-elm")
def contractive_elm_settings(nodes: int, layers: int, contraction: float, c: float) -> str:
    return tr_plural(
        "{nodes} nodes, {count} layer, λ = {contraction:g}, C = {c:g}",
        "{nodes} nodes, {count} layers, λ = {contraction:g}, C = {c:g}",
        layers,
        nodes=nodes,
        contraction=contraction,
        c=c,
    )


@reason("model.wavy-variogram")
def wavy_variogram(nugget: float, sill: float, range_km: float, wavelength_km: float) -> str:
    return tr(
        "c₀ = {nugget:.3g}, c = {sill:.3g}, a = {a:.3g} km, b = {b:.3g} km",
        nugget=nugget,
        sill=sill,
        a=range_km,
        b=wavelength_km,
    )


@reason("model.exponential-variogram")
def exponential_variogram(nugget: float, sill: float, range_km: float) -> str:
    return tr("c₀ = {nugget:.3g}, c = {sill:.3g}, a = {a:.3g} km, exponential", nugget=nugget, sill=sill, a=range_km)


# Notes on a fit.

EVEN_QUARTERS = fixed_reason(
    "model.even-quarters", tr_noop("Every quarter has about as many samples, so WELM is here the same as ELM with C/4.")
)
WAVY_VARIOGRAM_INVALID = fixed_reason(
    "model.wavy-variogram-invalid",
    tr_noop("Eq. 22's wavy variogram is not valid on these distances, so the exponential form is used."),
)

# Why a series or a model cannot be judged.

CONSTANT = fixed_reason(
    "study.constant", tr_noop("It is constant in the training years, so there is nothing to learn.")
)
NO_OPEN_STATION = fixed_reason(
    "study.no-open-station", tr_noop("There is no open station that measures it in its test years.")
)
NOT_VALIDATED = fixed_reason("study.not-validated", tr_noop("It could not be validated within the training years."))
NO_RIVER_NETWORK = fixed_reason("study.no-river-network", tr_noop("It needs a river network."))
NO_USUAL_SEASONS = fixed_reason(
    "study.no-usual-seasons", tr_noop("No open station has a training record long enough to show its usual seasons.")
)
NO_VARIOGRAM = fixed_reason(
    "study.no-variogram", tr_noop("Too few periods are shared with connected stations to fit a variogram.")
)


UNSEEN_SEASON = fixed_reason(
    "study.unseen-season",
    tr_noop("There is no estimate: the training years have no results from this time of year or day."),
)


@reason("study.too-short")
def too_short(count: int, period: str, least: int) -> str:
    return tr("It has {periods} to train on, and needs {least}.", periods=duration(count, period), least=least)


@reason("study.no-reference")
def no_reference(period: str, least: int) -> str:
    return tr(
        "There is no open station that varies and shares {periods} of its training years.",
        periods=duration(least, period),
    )


@reason("study.too-little-shared")
def too_little_shared(count: int, period: str, references: list[str], least: int) -> str:
    return tr(
        "It shares {periods} of its training years with {references}, and needs {least}.",
        periods=duration(count, period),
        references=listed_stations(references),
        least=least,
    )


@reason("study.not-connected")
def not_connected(station: str) -> str:
    return tr("The river network connects {station} to no open station.", station=station_in_words(station))
