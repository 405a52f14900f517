"""How much a run may use."""

from __future__ import annotations

DEFAULTS: dict[str, int | None] = {
    "steps": None,
    "instructions": None,
    "heap": 512 << 20,
    "depth": 20_000,
    "output": 64 << 20,
    "threads": 2_000,
}
_LARGEST = 2**63 - 1
_ALWAYS_LIMITED = ("heap", "depth", "threads")


class Limits:
    """Overrides the limits that it names, and leaves the others as they are.

    `steps`, `instructions` and `output` (bytes) raise `LimitExceeded`, and `None` lifts them. Java code sees `heap`
    (bytes) and `threads` as `OutOfMemoryError`, and `depth` (frames) as `StackOverflowError`.
    `a | b` has the fields of both, with those of `b` winning.
    """

    __slots__ = ("_named",)
    _named: dict[str, int | None]

    def __init__(self, **fields: int | None) -> None:
        for name, value in fields.items():
            if name not in DEFAULTS:
                raise TypeError(f"there is no limit {name!r}; the limits are {', '.join(DEFAULTS)}")
            if value is None and name not in _ALWAYS_LIMITED:
                continue
            if isinstance(value, bool) or not isinstance(value, int):
                raise TypeError(f"the limit {name} must be an int, not {value!r}")
            least = 1 if name in _ALWAYS_LIMITED else 0
            if not least <= value <= _LARGEST:
                raise ValueError(f"the limit {name} must be from {least} to 2**63 - 1, not {value}")
        self._named = fields

    def __getattr__(self, name: str) -> int | None:
        if name not in DEFAULTS:
            raise AttributeError(f"there is no limit {name!r}")
        return self._named.get(name, DEFAULTS[name])

    def __or__(self, other: Limits) -> Limits:
        if not isinstance(other, Limits):
            return NotImplemented
        return Limits(**(self._named | other._named))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Limits) and self._named == other._named

    def __hash__(self) -> int:
        return hash(frozenset(self._named.items()))

    def __repr__(self) -> str:
        return f"Limits({', '.join(f'{name}={value}' for name, value in self._named.items())})"


BOUNDED = Limits(instructions=1_000_000_000)
"""What traces, explorations and tests start from, so that an endless loop ends."""
