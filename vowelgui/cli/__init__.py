"""The command line's entry: open the window, or run a command. Only the window imports Qt."""

import io
import os
import sys
from collections.abc import Sequence

from core.errors import (
    OUT_OF_MEMORY,
    DataChanged,
    InputError,
    NeedsGenders,
    NeedsMapping,
    NeedsReferenceTalker,
    WouldReplace,
)
from vowelgui.cli import arguments

ADVICE: dict[type[InputError], str] = {
    NeedsMapping: " Use --map ROLE=COLUMN (or ROLE= for none), or another reading option from --help.",
    NeedsGenders: " Name them with --women LABELS and --men LABELS.",
    NeedsReferenceTalker: " Name a talker with --reference-talker NAME, or give it the word themselves.",
    WouldReplace: " Choose another place, or add --replace.",
    DataChanged: " To run it on the new data, add --accept-changes.",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Do what the arguments say, and return the exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # IPA must survive a pipe, and must not crash a terminal that cannot show it.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        options = arguments.parse(sys.argv[1:] if argv is None else list(argv))
        if options.command is None:
            return _open_window(options)
        from vowelgui.cli import commands

        getattr(commands, options.command)(options)
    except InputError as error:
        print(f"vowelgui: {' '.join(str(error).split())}{ADVICE.get(type(error), '')}", file=sys.stderr)
        return 1
    except MemoryError:
        print(f"vowelgui: {OUT_OF_MEMORY}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("vowelgui: Stopped.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        print(f"vowelgui: {error.filename or 'A file'} cannot be used: {error.strerror}.", file=sys.stderr)
        return 1
    return 0


def _open_window(options: arguments.Options) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise InputError("There is no display for the window. The commands in `vowelgui --help` need none.")
    try:
        from vowelgui.app import show_window
    except ImportError as error:
        raise InputError(f"The window cannot start: {error}. Install that library, or start with ./run.") from error
    return show_window(arguments.source(options))
