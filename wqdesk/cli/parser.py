"""The commands, from the features' records."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from wqdesk.cli.argparse_words import HelpFormatter, translate_argparse
from wqdesk.commands import values
from wqdesk.commands.options import Given, Option, Takes
from wqdesk.commands.shared_options import WINDOW, options_of
from wqdesk.errors import InputError
from wqdesk.feature import Feature
from wqdesk.language import tr
from wqdesk.language.choice import LANGUAGES
from wqdesk.version import __version__

_HOW_TYPED: dict[Takes, dict[str, Any]] = {
    Takes.TWO: {"nargs": 2},
    Takes.NAMES: {"type": values.names},
    Takes.REPEATS: {"action": "append"},
    Takes.SEVERAL: {"action": "extend", "nargs": "+"},
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **details: Any) -> None:
        translate_argparse()
        super().__init__(formatter_class=HelpFormatter, **details)

    def error(self, message: str) -> NoReturn:
        message = message.rstrip(".。")  # an option's own error is a whole sentence
        self.exit(2, tr("{program}: {message}. See {program} --help.", program=self.prog, message=message) + "\n")


def build_parser(features: Sequence[Feature], only: str | None = None) -> argparse.ArgumentParser:
    """The parser. With `only`, the other commands are listed without their options, and their code is not loaded."""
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

    _add_arguments(add("open", tr("open the window")), WINDOW)
    for feature in features:
        for command in feature.commands:
            parser = add(command.name, tr(command.about))
            if command.needs_plan:
                parser.add_argument(
                    "project", type=values.project_path, metavar="PROJECT", help=tr("a project with an adopted plan")
                )
            if only in (None, command.name):
                _add_arguments(parser, options_of(feature, command))
    add("self-check", tr("try every part of the program on the sample"))
    return top


def _add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", choices=list(LANGUAGES), help=tr("default: the system's"))


def language_option(arguments: Sequence[str]) -> str | None:
    parser = _Parser(prog="wqdesk", add_help=False, allow_abbrev=False)
    _add_language(parser)
    return parser.parse_known_args(arguments)[0].language


def _add_arguments(parser: argparse.ArgumentParser, options: Sequence[Option]) -> None:
    parser.add_argument(
        "files", nargs="*", type=values.path, metavar="FILE", help=tr("spreadsheets, CSV files or a project")
    )
    titles = dict.fromkeys(option.group for option in options)
    groups = {title: parser.add_argument_group(tr(title)) if title else parser for title in titles}
    are_alternatives = sum(option.required for option in options) > 1
    one_of = parser.add_mutually_exclusive_group(required=True) if are_alternatives else None
    for option in options:
        if option.required and one_of:
            one_of.add_argument(f"--{option.name}", **_details(option))
        else:
            groups[option.group].add_argument(f"--{option.name}", required=option.required, **_details(option))


def _details(option: Option) -> dict[str, Any]:
    """The option as argparse declares it."""
    about = option.about and tr(option.about)
    if option.usual is not None:
        about = tr("{tip} (default: {default})", tip=about, default=option.usual).replace("%", "%%")
    details = {"dest": option.keyword, "default": option.unset(), "help": about}
    if option.takes is Takes.NOTHING:
        return details | {"action": "store_true"}
    metavar = tuple(option.metavar.split()) if option.takes is Takes.TWO else option.metavar or None
    details |= {"type": _for_argparse(option.parse), "choices": option.choices or None, "metavar": metavar}
    return details | _HOW_TYPED.get(option.takes, {})


def _for_argparse(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    def checked(text: str) -> Any:
        try:
            return parse(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(error) from None

    checked.__name__ = parse.__name__  # argparse names it in “invalid int value”
    return checked


def parse_arguments(arguments: Sequence[str], features: Sequence[Feature]) -> Given:
    """The command and its options. With no command it is `open`: a file that is double-clicked comes alone."""
    commands = {"open", "self-check", *(command.name for feature in features for command in feature.commands)}
    if not arguments or (arguments[0] not in commands and _is_file_name(arguments[0])):
        arguments = ["open", *arguments]
    parsed = build_parser(features, only=arguments[0]).parse_args(arguments)
    if hasattr(parsed, "files"):
        parsed.files = [match for path in parsed.files for match in values.matching_files(path)]
    return Given(**vars(parsed))


def _is_file_name(argument: str) -> bool:
    return not argument.startswith("-") and bool(Path(argument).suffix or Path(argument).is_file())
