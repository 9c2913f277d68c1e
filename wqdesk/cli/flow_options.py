"""The options that link a station to its flow, for any command that uses flow."""

from argparse import Namespace

from wqdesk.cli.options import Parser, assignment
from wqdesk.cli.setup_options import parameter_cells, station_cells
from wqdesk.data.editing import parameter_rename
from wqdesk.data.names import as_spelt
from wqdesk.data.parameters import parameter_named
from wqdesk.data.project_data import ProjectData
from wqdesk.data.setup_checks import checked
from wqdesk.language import tr


def add_flow(parser: Parser) -> None:
    add = parser.add_argument_group(tr("flow")).add_argument
    add(
        "--gauge",
        action="append",
        default=[],
        metavar="[STATION=]GAUGE",
        help=tr("the station whose flow to use, for one station or for all"),
    )
    add(
        "--area",
        action="append",
        type=assignment,
        default=[],
        metavar="STATION=KM2",
        help=tr("a catchment area; give a station's and its gauge's to scale the flow"),
    )
    add("--flow", metavar="PARAMETER", help=tr("the parameter that holds the flow, where that is in doubt"))
    add(
        "--unit",
        action="append",
        type=assignment,
        default=[],
        metavar="PARAMETER=UNIT",
        help=tr("a unit that the file does not give"),
    )


def with_flow_options(data: ProjectData, given: Namespace) -> ProjectData:
    for name, unit in given.unit:
        whole = data.dataset.measurements
        old = parameter_named(name, whole.parameters)
        data = data.with_rename(parameter_rename(whole, old, "", old.base, unit))
    whole = data.dataset.measurements
    cells = station_cells(whole, "catchment_area", given.area)
    for text in sorted(given.gauge, key=lambda text: "=" in text):  # one station's gauge overrides that of all
        station, _, name = text.rpartition("=")
        gauge = as_spelt(name, whole.stations, "station")
        cells += station_cells(whole, "gauge", [(code, gauge) for code in ([station] if station else whole.stations)])
    setup = data.setup.with_cells("stations", cells)
    if given.flow:
        setup = setup.with_cells(
            "parameters", [(name, key, "") for name, key, _ in setup.typed("parameters", "is_flow")]
        )
        setup = setup.with_cells("parameters", parameter_cells(whole, "is_flow", [(given.flow, "yes")]))
    return checked(data.with_setup(setup))
