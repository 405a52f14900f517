"""The `jvmlab` command. `run` should start as quickly as `java` does, so each part is imported only when needed."""

from __future__ import annotations

import os
import sys

from jvmlab.errors import Error

INTERRUPTED = 130
BROKEN_PIPE = 141


def main() -> int:
    """Carry out the command line, and return the exit status."""
    try:
        return _carry_out(sys.argv[1:])
    except BrokenPipeError:
        # The reader has seen enough, as in `| head`. Python flushes stdout once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except Error as error:
        return _fail(str(error), prefix="" if hasattr(error, "diagnostics") else "jvmlab: ")
    except KeyboardInterrupt:
        return INTERRUPTED


def _carry_out(words: list[str]) -> int:
    # The two usual forms need no parser, and importing argparse takes longer than most programs run.
    match words:
        case ["run", target, *args] if not target.startswith("-"):
            class_path = None
        case ["run", "-cp", class_path, target, *args] if not target.startswith("-"):
            pass
        case _:
            from jvmlab._shell.commands import dispatch

            return dispatch(words)
    from jvmlab._shell.running import run

    return run(target, args, class_path=class_path)


def _fail(message: str, prefix: str = "jvmlab: ") -> int:
    print(prefix + message, file=sys.stderr)
    return 1
