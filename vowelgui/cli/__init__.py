"""The command line's entry: open the window, or run a command. Only the window imports Qt."""

import io
import os
import sys
from collections.abc import Sequence

from core.errors import OUT_OF_MEMORY, InputError, cause
from vowelgui.cli import arguments
from vowelgui.cli.advice import advice


def main(argv: Sequence[str] | None = None) -> int:
    """Do what the arguments say, and return the exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # IPA must survive a pipe, and must not crash a terminal that cannot show it.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    argv = sys.argv[1:] if argv is None else list(argv)
    try:
        options = arguments.parse(argv)
        if options.command is None:
            return _open_window(options)
        from vowelgui.cli import commands

        getattr(commands, options.command)(options)
    except InputError as error:
        print(f"vowelgui: {' '.join(str(error).split())}{advice(error, argv[:1] == ['run'])}", file=sys.stderr)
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
        print(f"vowelgui: {error.filename or 'A file'} cannot be used: {cause(error)}", file=sys.stderr)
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
