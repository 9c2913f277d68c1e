"""The scope and the set-up that a command's options give. They add to the project's own."""

from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from itertools import starmap

from wqdesk.cli.options import rejoined
from wqdesk.cli.terminal import tell
from wqdesk.data.measurements import Measurements
from wqdesk.data.names import as_spelt, natural_key, show_station_names
from wqdesk.data.parameters import parameter_named
from wqdesk.data.project_data import ProjectData
from wqdesk.data.scope import Scope
from wqdesk.data.setup import Cell, Setup
from wqdesk.data.setup_checks import checked
from wqdesk.importing.limits import read_standard
from wqdesk.importing.setup_tables import read_setup_file
from wqdesk.language import tr

Typed = Iterable[tuple[str, str]]


def with_options(data: ProjectData, given: Namespace) -> ProjectData:
    if hasattr(given, "limit"):
        data = data.with_setup(_with_standard(data.setup, given, data.dataset.measurements))
    for path in getattr(given, "set_up", []):
        setup, notes = read_setup_file(path, data, given.encoding)
        data = data.with_setup(setup)
        tell(*notes)
    if hasattr(given, "limit"):
        limits = parameter_cells(data.dataset.measurements, "limit", given.limit)
        data = data.with_setup(data.setup.with_cells("parameters", limits))
    show_station_names(data.station_names)
    if hasattr(given, "stations"):
        data = data.with_scope(_scope(data, given))
    checked(data)
    if not data.scope.is_everything:
        tell(tr("Scope: {scope}.", scope=data.scope.words()))
    return data


def station_cells(whole: Measurements, key: str, typed: Typed) -> list[Cell]:
    return [(as_spelt(name, whole.stations, "station"), key, text) for name, text in typed]


def parameter_cells(whole: Measurements, key: str, typed: Typed) -> list[Cell]:
    return [(parameter_named(name, whole.parameters).name, key, text) for name, text in typed]


def _with_standard(setup: Setup, given: Namespace, whole: Measurements) -> Setup:
    if given.standard:
        standard = read_standard(given.standard, given.encoding)
        setup = setup.with_standard(standard.key or standard)
    if given.target:
        targets = setup.own_standard().grades[:-1]
        setup = replace(setup, target=as_spelt(given.target, targets, "grade"))

    def known_pair(item: str, name: str) -> tuple[str, str]:
        items = [one.name for one in setup.own_standard().items]
        return as_spelt(item, items, "item"), name and parameter_named(name, whole.parameters).name

    setup = replace(setup, matches=setup.matches | dict(starmap(known_pair, given.match)))
    for item, name in starmap(known_pair, given.no_match):
        setup = setup.with_answer(item, name, accepted=False)
    return setup


def _scope(data: ProjectData, given: Namespace) -> Scope:
    """Each part that is given replaces that part of the project's scope."""
    whole, saved = data.dataset.measurements, Scope() if given.whole else data.scope
    known_stations = [*whole.stations, *data.station_names.values()]
    stations = [as_spelt(name, whole.stations, "station") for name in rejoined(given.stations, known_stations)]
    known_parameters = [text for one in whole.parameters for text in (one.name, one.title)]
    parameters = [parameter_named(name, whole.parameters) for name in rejoined(given.parameters, known_parameters)]
    rivers = sorted({station.river for station in data.stations.values()} - {""}, key=natural_key)
    labels: dict[str, tuple[str, ...]] = {}
    for name, value in given.where:
        label = as_spelt(name, list(whole.labels), "label")
        labels[label] = (*labels.get(label, ()), as_spelt(value, whole.labels[label].cat.categories, "label"))
    return Scope(
        rivers=tuple(as_spelt(name, rivers, "river") for name in given.river) or saved.rivers,
        labels=saved.labels | labels,
        stations=tuple(stations) or saved.stations,
        parameters=tuple(parameter.name for parameter in parameters) or saved.parameters,
        first=given.first or saved.first,
        last=given.last or saved.last,
    )
