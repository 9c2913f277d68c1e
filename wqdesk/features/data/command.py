"""`wqdesk read`."""

import sys

import numpy as np

from wqdesk.cli import options
from wqdesk.cli.request import Request
from wqdesk.features.data.results_csv import ordered_results, write_results
from wqdesk.presentation.as_json import dumps, records


def add_options(parser: options.Parser) -> None:
    options.add_usual(parser, ("network",))


def run(request: Request) -> None:
    project = request.load_and_tell()
    request.report(project)
    fields = ordered_results(project.data.measurements)
    if request.options.json:
        columns = {name: np.array(field.distinct, object)[field.codes] for name, field in fields.items()}
        sys.stdout.write(dumps({"results": records(**columns)}) + "\n")
    else:
        write_results(fields, sys.stdout)
