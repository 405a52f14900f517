"""Times jobs in turn, so that a busy moment slows all of them alike, and prints the ratios."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from benches.peers import Peers

Job = Callable[[], float]
"""Does some work, and returns the seconds that one unit of it took."""


def timed(work: Callable[[], object], repeats: int = 1) -> Job:
    """The job of calling `work`."""

    def job() -> float:
        start = time.perf_counter()
        for _ in range(repeats):
            work()
        return (time.perf_counter() - start) / repeats

    return job


def duration(seconds: float) -> str:
    """A time in a unit that suits it."""
    unit, scale = next(
        (u, s) for u, s in [("s", 1), ("ms", 1e-3), ("us", 1e-6), ("ns", 1e-9)] if seconds >= s or u == "ns"
    )
    return f"{seconds / scale:.1f} {unit}" if unit != "s" else f"{seconds:.2f} s"


def report(name: str, figures: str, target: str = "", met: bool = True) -> None:
    """Print one line of the results."""
    print(
        f"  {name:26}{figures}" + (f"  (target {target}: {'met' if met else 'MISSED'})" if target else ""), flush=True
    )


@dataclass
class Bench:
    """What a row needs to know about this run."""

    peers: Peers
    rounds: int
    quick: bool
    only: str

    def size(self, usual: int) -> int:
        """The size to work at."""
        return max(usual // 50, 1) if self.quick else usual

    def wants(self, name: str) -> bool:
        """Whether the command line asks for this workload."""
        return self.only.lower() in name.lower()

    def interleave(self, *jobs: Job) -> list[float]:
        """The median time of each job."""
        rounds = [[job() for job in jobs] for _ in range(self.rounds)]
        return [median(times) for times in zip(*rounds, strict=True)]

    def compare(self, name: str, ours: Job, peer_name: str, peer: Job, target: float) -> None:
        """Report how many times as fast as the peer jvmlab is."""
        mine, theirs = self.interleave(ours, peer)
        figures = f"{duration(mine):>10}  {peer_name} {duration(theirs)}  {theirs / mine:.2f}x"
        report(name, figures, f"{target:g}x", theirs / mine >= target)
