"""The benchmark command. Every figure is a ratio within one run, or stands beside its target."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from benches import grading, scaling, speed
from benches.measure import Bench
from benches.peers import Peers

ROWS = {row.__name__: row for row in (*speed.ROWS, *scaling.ROWS, grading.grading)}


def main() -> None:
    """Measure the rows that the command line names, or all of them."""
    parser = argparse.ArgumentParser(prog="python -m benches", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help="ROW, or ROW:NAME for one of its workloads")
    parser.add_argument("--list", action="store_true", help="name the rows")
    parser.add_argument("--rounds", type=int, default=3, help="each figure is the median of this many (default: 3)")
    parser.add_argument("--quick", action="store_true", help="one round of tiny sizes, only to see that the rows run")
    options = parser.parse_args()
    if options.list:
        print("\n".join(f"{name:12}{row.__doc__}" for name, row in ROWS.items()))
        return
    chosen = [word.partition(":") for word in options.rows or ROWS]
    if unknown := [name for name, _, _ in chosen if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; the rows are {', '.join(ROWS)}")

    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["JVMLAB_CACHE"] = os.path.join(scratch, "cache")
        peers = Peers(Path(scratch))
        for name, _, only in chosen:
            print(f"\n{name}: {ROWS[name].__doc__}", flush=True)
            ROWS[name](Bench(peers, 1 if options.quick else options.rounds, options.quick, only))


if __name__ == "__main__":
    main()
