"""Opening what was named on the command line, for both fronts."""

from argparse import Namespace
from pathlib import Path

from wqdesk.data.network import RiverNetwork
from wqdesk.errors import InputError
from wqdesk.importing.layout.model import Answers, Role
from wqdesk.importing.rivers.networks import read_network
from wqdesk.importing.rivers.river_lines import along_river_lines
from wqdesk.runtime.progress import Progress, no_progress


def answers_from(options: Namespace) -> Answers:
    return Answers(
        encoding=options.encoding,
        date_order=options.date_order,
        decimal={"point": ".", "comma": ",", None: None}[options.decimal],
        year=options.year,
        as_station=options.as_station.strip(),
        as_parameter=options.as_parameter.strip(),
        sheets=options.sheet and tuple(options.sheet),
        named_columns={role: name for role in Role if (name := getattr(options, f"{role}_column", None))},
    )


def network_from(
    options: Namespace, found: RiverNetwork | None, progress: Progress = no_progress
) -> RiverNetwork | None:
    """--network replaces a network that was `found` in the workbook or project; --river-lines applies to either."""
    table: Path | None = getattr(options, "network", None)
    lines: Path | None = getattr(options, "river_lines", None)
    if table:
        found = read_network(table, options.encoding, progress)
    if lines and found is None:
        raise InputError("River lines need the stations' coordinates too. Give them with --network.")
    return along_river_lines(found, lines, progress) if lines and found else found
