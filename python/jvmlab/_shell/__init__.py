"""The `jvmlab` command. `run` should start as quickly as `java` does, so each part is imported only when needed."""

from __future__ import annotations

import os
import sys

from jvmlab.errors import Error

INTERRUPTED = 130
BROKEN_PIPE = 141


def main() -> int:
    """Carry out the command line, and return the exit status."""
    words = sys.argv[1:]
    try:
        if len(words) > 1 and words[0] == "run" and not words[1].startswith("-"):
            # With no options there is nothing to parse, and importing argparse takes longer than most programs.
            from jvmlab._shell.running import run

            return run(words[1], words[2:])
        from jvmlab._shell.commands import dispatch

        return dispatch(words)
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


def _fail(message: str, prefix: str = "jvmlab: ") -> int:
    print(prefix + message, file=sys.stderr)
    return 1
