"""The cases of `weft serve`. They are in a module of their own, which needs websocket-client."""

from collections.abc import Callable
from functools import partial
from typing import cast

from cases import Bench, Rows, call_peer


def measure(function: str, subject: str, bench: Bench, module: str = "serve_orbits") -> Rows:
    return cast(Rows, call_peer(module, function, subject, bench))


CASES: dict[str, Callable[[Bench], Rows]] = {
    "serve-motorBike": partial(measure, "fast_link", "motorBike"),
    "serve-brain": partial(measure, "fast_link", "brain"),
    "serve-lag-motorBike": partial(measure, "slow_link", "motorBike"),
    "serve-lag-brain": partial(measure, "slow_link", "brain"),
    "serve-memory": partial(measure, "memory", "motorBike"),
    "serve-wall": partial(measure, "tracked_wall", "motorBike", module="serve_wall"),
}
