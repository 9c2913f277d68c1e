"""The commands and their options."""

import argparse
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from typing import NoReturn

from wqdesk import __version__

COLUMN_ROLES = ("station", "date", "parameter", "value", "unit")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not equals or not name.strip():
        raise argparse.ArgumentTypeError(f"“{text}” should be written NAME=VALUE")
    return name.strip(), value.strip()


def _between(kind: type, low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            if low <= (number := kind(text)) <= high:
                return number
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(
            f"“{text}” should be a{' whole' * (kind is int)} number from {low:g} to {high:g}"
        )

    return parse


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text + "-01-01"[max(len(text) - 4, 0) :])
    except ValueError:
        raise argparse.ArgumentTypeError(f"“{text}” should be a date such as 2015-01-31") from None


def _files(command: argparse.ArgumentParser) -> None:
    command.add_argument("files", nargs="*", type=Path, metavar="FILE", help="spreadsheets, CSV files or a project")
    command.add_argument("--sample", action="store_true", help="use the built-in simulated river")
    add = command.add_argument_group("import").add_argument
    add("--encoding", default="utf-8-sig", help="of text files, such as cp1252, gb18030 or cp950")
    add("--date-order", choices=["dmy", "mdy", "ymd"], help="for dates such as 01/02/2020")
    add("--decimal", choices=["point", "comma"], help="for numbers such as 1,200")
    add("--year", type=_between(int, 1800, 2199), metavar="N", help="for dates that have none")
    add("--sheet", action="append", metavar="NAME", help="read only this sheet; may be repeated")
    for role in COLUMN_ROLES:
        add(f"--{role}-column", metavar="HEADER", help=f"the column that holds the {role}, by header or letter")
    add("--as-station", default="", metavar="NAME", help="the station, where no column holds one")
    add("--as-parameter", default="", metavar="NAME", help="the parameter, where no column holds one")


def _output(command: argparse.ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print JSON, and nothing else")
    command.add_argument("--report", type=Path, metavar="OUT.xlsx", help="write the Excel report")
    command.add_argument("--seed", type=_between(int, 0, 2**31 - 1), default=0, metavar="N")


def _network(command: argparse.ArgumentParser) -> None:
    command.add_argument("--network", type=Path, metavar="FILE", help="the river network's table")
    command.add_argument("--river-lines", type=Path, metavar="FILE", help="a GeoPackage, shapefile or GeoJSON file")


def _pairing(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--period", choices=["month", "week", "day", "hour"], help="pair stations by it (default: month)"
    )
    command.add_argument("--depth", type=_between(float, 0, 11000), metavar="M", help="default: the shallowest")


def _tuning(command: argparse.ArgumentParser) -> Callable[..., object]:
    """An option that is not given keeps the default of ModelSettings."""
    return partial(command.add_argument, default=argparse.SUPPRESS)


def _models(command: argparse.ArgumentParser) -> None:
    command.add_argument("--models", type=_names, default=[], metavar="a,b", help="default: all that the data allow")
    add = _tuning(command)
    add("--trials", type=_between(int, 1, 100), metavar="N", help="of a model with random parts (default: 10)")
    add("--population", type=_between(int, 4, 500), metavar="N", help="of the genetic search (default: 50)")
    add("--generations", type=_between(int, 1, 2000), metavar="N", help="of the genetic search (default: 100)")


def _virtual_stations(command: argparse.ArgumentParser) -> None:
    command.add_argument("--test-from", type=_date, metavar="DATE", help="default: the last 30%% of each record")
    add = _tuning(command)
    add("--search", choices=["quick", "paper"], help="paper scores the paper's whole grid")
    add("--season-weights", choices=["share", "inverse"], help="WELM's weights")
    add("--noise", choices=["gaussian", "masking", "salt-and-pepper"], help="for the auto-encoders")
    add("--noise-level", type=_between(float, 0, 1), metavar="X", help="its standard deviation, or the share it hits")
    add("--encoder-c", type=_between(float, 1e-6, 1e10), metavar="C", help="the auto-encoders' C")


def _standard(command: argparse.ArgumentParser, required: bool) -> None:
    add = command.add_argument
    add("--standard", required=required, metavar="NAME", help="gb3838, gb3838-lake, rpi, or a limits file")
    add("--target", default="", metavar="GRADE", help="the worst grade that is not polluted (default: III)")
    add("--match", type=_assignment, action="append", default=[], metavar="ITEM=PARAMETER", help="correct a match")


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="wqdesk", description="Virtual monitoring stations, closure plans and pollution calls.")
    top.add_argument("--version", action="version", version=f"wqdesk {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, about: str, *groups: Callable[[argparse.ArgumentParser], None]) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        for group in groups:
            group(added)
        return added

    def project(added: argparse.ArgumentParser) -> None:
        added.add_argument("project", type=Path, metavar="PROJECT", help="a project with an adopted plan")

    command("open", "open the window", _files, _network)
    command("read", "print what was imported, as CSV", _files, _output, _network, _pairing)

    add = command("correlate", "correlations between stations", _files, _output, _network, _pairing).add_argument
    add("--parameter", required=True, metavar="P")
    add("--method", choices=["pearson", "spearman", "deseasonalised"], default="pearson")

    command("distances", "distances between stations", _files, _output, _network)

    shared = (_files, _output, _network, _pairing, _models, _virtual_stations)
    add = command("compare", "compare models of a virtual station", *shared).add_argument
    add("--station", action="append", default=[], metavar="S", help="default: each in turn")
    add("--parameter", action="append", default=[], metavar="P", help="default: all")
    add("--references", type=_names, default=[], metavar="A,B", help="default: the three best correlated")
    add("--protocol", choices=["paper"], help="the deep-ELM paper's models, split, grid and trials")

    plan = command("plan", "judge closing stations together", *shared)
    which, add = plan.add_mutually_exclusive_group(required=True), plan.add_argument
    which.add_argument("--close", type=_names, metavar="A,B:P", help="stations, or single parameters at them")
    which.add_argument("--suggest", type=_between(int, 1, 1000), metavar="N", help="search for the N that lose least")
    several = {"type": _assignment, "action": "extend", "nargs": "+", "default": []}
    for name, metavar, about in (
        ("--tolerance", "P=X", "the error accepted, as 2 or 20%%"),
        ("--limit", "P=X", "a limit whose breaches must not be missed, as 10, min 5 or 6 to 9"),
        ("--cost", "S=X", "a station's yearly cost"),
    ):
        add(name, metavar=metavar, help=about, **several)  # type: ignore[arg-type]
    add("--required", type=_names, default=[], metavar="A,B", help="stations that --suggest may not close")
    add("--save", type=Path, metavar="PROJECT", help="adopt the plan, and save the project")

    command("estimate", "estimate the closed stations from new data", project, _files, _output)

    classify = command("classify", "compare pollution classifiers", _files, _output, _pairing, _models)
    _standard(classify, required=False)
    add = classify.add_argument
    add("--label", default="", metavar="COLUMN")
    add("--positive", type=_names, default=[], metavar="VALUE", help="the label's polluted values")
    add("--inputs", type=_names, default=[], metavar="a,b", help="default: every parameter that most samples have")
    add("--recipe", choices=["default", "paper"], default="default", help="paper is the literal method")
    add("--split", choices=["station", "year", "paper"], default="station")
    add("--extra-nodes", choices=[*map(str, range(1, 11)), "trial"], default="4", metavar="A", help="1 to 10, or trial")
    add("--apply", type=Path, metavar="FILE", help="call the samples of this file with the recommended classifier")
    add(
        "--threshold",
        type=_between(float, 0, 1),
        metavar="P",
        help="the probability above which --apply calls polluted",
    )

    grade = command("grade", "grade samples by a standard", _files, _output, _pairing)
    _standard(grade, required=True)
    grade.add_argument("--ccme", action="store_true", help="add each station's CCME index")
    grade.add_argument("--ccme-years", type=_between(int, 1800, 2199), nargs=2, metavar=("FIRST", "LAST"))

    command("self-check", "try every part of the program on the sample")
    return top
