"""The command line. Nothing heavy is imported until a command runs."""

import argparse
import atexit
import gc
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from textviz import progress
from textviz.errors import TextvizError
from textviz.wording import say

# Each is a module of textviz.commands, with add_arguments(parser) and run(args).
COMMANDS = ("topics", "add", "search", "network", "classify", "report")


def _draw_progress(fraction: float, _: object) -> None:
    print(f"\r{'#' * round(30 * fraction):.<30} {fraction:4.0%}\r", end="", file=sys.stderr, flush=True)
    if fraction >= 1:
        print(" " * 36, end="\r", file=sys.stderr, flush=True)


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:  # the process is ours; importing and compiling make many objects and little garbage
        gc.set_threshold(1_000_000)
        atexit.register(gc.freeze)  # or Python would go over them all as it ends
    words = list(sys.argv[1:] if arguments is None else arguments)
    name = words.pop(0) if words and words[0] in COMMANDS else "dashboard"
    command = import_module(f"textviz.commands.{name}")
    parser = argparse.ArgumentParser(
        prog=f"textviz {name}" if name in COMMANDS else "textviz",
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        conflict_handler="resolve",  # network and search have a --by of their own
    )
    command.add_arguments(parser)
    for stream in (sys.stdout, sys.stderr):  # redirected on Windows, they cannot take every character
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    args = parser.parse_intermixed_args(words)
    try:
        with progress.listening(_draw_progress if sys.stderr.isatty() else None):
            command.run(args)
    except TextvizError as error:
        print(f"textviz: {error}", file=sys.stderr)
    except OSError as error:
        failure = say("store.os_error", path=error.filename or "", cause=error.strerror)
        print(f"textviz: {failure}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    else:
        return 0
    return 1
