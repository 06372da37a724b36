"""How the commands end: with fvmg's exit statuses, and a message in place of a traceback."""

import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

EXIT_FAILED = 1
EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130


class InputError(Exception):
    """Something that the user gave cannot be used."""


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text") from error


def run_command(name: str, main: Callable[[list[str]], int]) -> NoReturn:
    # A batch system's SIGTERM then cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(main(sys.argv[1:]))
    except InputError as error:
        message, status = str(error), EXIT_BAD_INPUT
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        status = EXIT_BAD_INPUT
    except KeyboardInterrupt:
        message, status = "interrupted", EXIT_INTERRUPTED
    print(f"{name}: {message}", file=sys.stderr)
    sys.exit(status)
