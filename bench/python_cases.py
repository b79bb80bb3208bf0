"""What Python adds to a picture."""

from collections.abc import Callable
from pathlib import Path

from cases import Bench, Rows
from report import LIMIT, Row
from weft_program import run
from workloads import UnavailableError

ALLOWANCE = 1.05


def render(bench: Bench) -> Rows:
    build = bench.weft.program.parents[1]
    library = build / "lib/bench_calls.so"
    if not library.exists():
        raise UnavailableError(f"{library} not found: build with -DWEFT_BENCHMARKS=ON")
    script = Path(__file__).with_name("python") / "time_calls.py"
    python = ("env", f"PYTHONPATH={build / 'python'}", bench.python, script, library)
    for scene in ("slice", "isosurface", "volume", "array"):
        ours, in_cpp = map(float, run(*python, scene, 10 * bench.frames).split())
        yield Row(f"weft.render, {scene}", ours, "C++ and 5%", ALLOWANCE * in_cpp, LIMIT)


CASES: dict[str, Callable[[Bench], Rows]] = {"python-render": render}
