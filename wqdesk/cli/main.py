"""The entry point. Nothing heavy is imported until the command is known."""

import io
import os
import sys
from collections.abc import Sequence

from wqdesk.cli.options import parser
from wqdesk.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    # A double-clicked project arrives as the only argument.
    if not arguments or arguments[0].lower().endswith(".wqdesk"):
        arguments.insert(0, "open")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe would otherwise take the ANSI code page
            stream.reconfigure(encoding="utf-8", errors="replace")
    options = parser().parse_args(arguments)
    # The work is shared between our own threads, so BLAS need not start any.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        if options.command == "open":
            from wqdesk.gui.app import run

            return run(options)
        from wqdesk.cli import commands

        getattr(commands, options.command.replace("-", "_") + "_command")(options)
        sys.stdout.flush()
    except InputError as error:
        from wqdesk.presentation.plain_text import printable

        print(f"wqdesk: {printable(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # piped into a program such as head, which has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
