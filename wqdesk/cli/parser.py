"""The commands, from the features' records."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from wqdesk import __version__
from wqdesk.cli import options
from wqdesk.cli.argparse_words import HelpFormatter, translate_argparse
from wqdesk.feature import Command, Feature
from wqdesk.language import tr
from wqdesk.language.choice import LANGUAGES


class _Parser(argparse.ArgumentParser):
    def __init__(self, **details: Any) -> None:
        translate_argparse()
        super().__init__(formatter_class=HelpFormatter, **details)

    def error(self, message: str) -> NoReturn:
        self.exit(2, tr("{program}: {message}. See {program} --help.", program=self.prog, message=message) + "\n")


def build_parser(features: Sequence[Feature], only: str | None = None) -> argparse.ArgumentParser:
    """With `only`, the other commands are listed without their options, and their code is not loaded."""
    top = _Parser(
        prog="wqdesk", description=tr("Monitoring plans, virtual stations and pollution classification for rivers.")
    )
    top.add_argument(
        "--version", action="version", version=f"wqdesk {__version__}", help=tr("show the version and exit")
    )
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, about: str) -> argparse.ArgumentParser:
        parser = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        _add_language(parser)
        return parser

    window = add("open", tr("open the window"))
    options.add_files(window)
    options.add_network(window)
    for feature in features:
        for command in feature.commands:
            parser = add(command.name, tr(command.about))
            if only in (None, command.name):
                _add_options(parser, feature, command)
    add("self-check", tr("try every part of the program on the sample"))
    return top


def _add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", choices=list(LANGUAGES), help=tr("default: the system's"))


def language_option(arguments: Sequence[str]) -> str | None:
    parser = _Parser(prog="wqdesk", add_help=False, allow_abbrev=False)
    _add_language(parser)
    return parser.parse_known_args(arguments)[0].language


def _add_options(parser: argparse.ArgumentParser, feature: Feature, command: Command) -> None:
    if command.add_options:
        command.add_options(parser)
        return
    options.add_usual(parser, feature.depends_on)
    if feature.settings:
        options.add_settings(parser, feature.settings.load())


def parse_arguments(arguments: Sequence[str], features: Sequence[Feature]) -> argparse.Namespace:
    """With no command, the window opens: a file that is double-clicked or dropped on the shortcut comes alone."""
    commands = {"open", "self-check", *(command.name for feature in features for command in feature.commands)}
    if not arguments or (arguments[0] not in commands and _is_file_name(arguments[0])):
        arguments = ["open", *arguments]
    parsed = build_parser(features, only=arguments[0]).parse_args(arguments)
    if hasattr(parsed, "files"):
        parsed.files = [match for path in parsed.files for match in _expanded(path)]
    return parsed


def _is_file_name(argument: str) -> bool:
    return not argument.startswith("-") and bool(Path(argument).suffix or Path(argument).is_file())


def _expanded(path: Path) -> list[Path]:
    """Windows's shells leave `*.csv` to the program. As there, square brackets are part of a name."""
    if not {"*", "?"} & set(str(path)) or path.is_file():
        return [path]
    pattern = str(path.relative_to(path.anchor)).replace("[", "[[]")
    pattern = re.sub(r"\*+", "*", pattern)
    # Excel keeps a marker whose name starts with ~$ beside each open workbook.
    found = [match for match in Path(path.anchor).glob(pattern) if match.is_file() and not match.name.startswith("~$")]
    return sorted(found) or [path]
