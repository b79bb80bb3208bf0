"""The compositor's comparisons and their goals. bench/composite does the measuring."""

import json
import os
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cases import Bench, Rows
from report import LIMIT, Row
from weft_program import run
from workloads import UnavailableError

RANKS = 2
OVER_TCP = ("--mca", "pml", "ob1", "--mca", "btl", "self,tcp", "--mca", "btl_tcp_if_include", "lo")
RENDERED = {"depth": "isosurface", "over": "volume"}


@dataclass(frozen=True)
class Best:
    """For each contender, the least time and traffic of any of its settings."""

    ms: dict[str, float]
    kilobytes: dict[str, float]


def timed_frames(bench: Bench) -> int:
    """These frames are short and their times scatter. The count goes evenly round a sequence."""
    return 8 * bench.frames


def mpirun(ranks: int, *command: object) -> str:
    """Raises UnavailableError if the command says that something "is unavailable"."""
    try:
        return run("mpirun", "-n", ranks, *command)
    except RuntimeError as error:
        for line in str(error).splitlines():
            if " is unavailable: " in line:
                raise UnavailableError(line) from error
        raise


def built_program(bench: Bench, name: str) -> Path:
    program = bench.weft.program.with_name(name)
    if not program.is_file():
        raise UnavailableError(f"{program} not found: build with -DWEFT_BENCHMARKS=ON")
    return program


def measure(
    bench: Bench, *arguments: object, ranks: int = RANKS, mpi: Sequence[str] = ()
) -> dict[str, Best]:
    program = built_program(bench, "bench_composite")
    cases: dict[str, Best] = defaultdict(lambda: Best({}, {}))
    for line in mpirun(ranks, *mpi, program, "--json", *arguments).splitlines():
        result = json.loads(line)
        best, contender = cases[result["case"]], result["contender"].split()[0]
        for least, value in ((best.ms, result["ms"]), (best.kilobytes, result["bytes"] / 1000)):
            least[contender] = min(value, least.get(contender, value))
    return cases


def race(bench: Bench, *arguments: object, mpi: Sequence[str] = ()) -> dict[str, Best]:
    if len(os.sched_getaffinity(0)) < RANKS:
        raise UnavailableError(f"timing {RANKS} ranks takes as many cores")
    return measure(bench, "--frames", timed_frames(bench), *arguments, mpi=mpi)


def blobs(bench: Bench) -> list[str]:
    return [f"{'1080p' if bench.quick else '*'}-{images}-*" for images in ("sparse", "dense")]


def on_one_node(bench: Bench) -> Rows:
    for case, best in race(bench, *blobs(bench)).items():
        yield Row(f"{case}, own buffers", best.ms["weft"], "IceT", best.ms["icet"], 3)
        row = partial(Row, f"{case}, allocated", best.ms["weft-allocated"])
        yield row("IceT", best.ms["icet"], 4)
        yield row("1.25 x one pass", 1.25 * best.ms["one-pass"], LIMIT)


def over_tcp(bench: Bench) -> Rows:
    arguments = (*blobs(bench), "--messages", "--contenders=icet,weft")
    for case, best in race(bench, *arguments, mpi=OVER_TCP).items():
        yield Row(f"{case}, TCP", best.ms["weft"], "IceT", best.ms["icet"], 1.5)


def subject(case: str) -> str:
    _, motion, merge = case.split("-")
    return f"{RENDERED[merge]}, {motion}"


def rendered_frames(bench: Bench) -> Rows:
    contenders = "--contenders=icet,weft,weft-coded,weft-skipping"
    arguments = ("1080p-orbit-*", "1080p-inset-*", "--messages", contenders)
    for case, best in race(bench, *arguments, mpi=OVER_TCP).items():
        what = subject(case)
        if "orbit" in case:
            yield Row(f"{what}, TCP", best.ms["weft"], "IceT", best.ms["icet"], None)
            yield Row(f"{what}, TCP, coded", best.ms["weft-coded"], "IceT", best.ms["icet"], None)
        for figures, unit in ((best.kilobytes, "kB"), (best.ms, "ms")):
            skipping, coded = figures["weft-skipping"], figures["weft-coded"]
            yield Row(f"{what}, skip_unchanged", skipping, "weft without", coded, None, unit)


def traffic(bench: Bench) -> Rows:
    arguments = ("1080p-orbit-*", "--messages", "--contenders=icet,weft-coded", "--frames=4")
    for ranks in (2,) if bench.quick else (2, 4, 8):
        for case, best in measure(bench, *arguments, ranks=ranks).items():
            what, sent = f"{subject(case)}, {ranks} ranks, bytes", best.kilobytes
            yield Row(what, sent["weft-coded"], "IceT's fewest", sent["icet"], 2, "kB")


def from_python(bench: Bench) -> Rows:
    script = Path(__file__).with_name("composite") / "time_python.py"
    python = ("env", f"PYTHONPATH={bench.weft.program.parents[1] / 'python'}", bench.python, script)
    with tempfile.TemporaryDirectory(dir=bench.data) as folder:
        for case, best in race(bench, *blobs(bench), "--contenders=icet", "--save", folder).items():
            ours = float(mpirun(RANKS, *python, Path(folder) / case, timed_frames(bench)))
            yield Row(f"{case}, Python", ours, "IceT", best.ms["icet"], 3)


def on_the_gpu(bench: Bench) -> Rows:
    for case, best in race(bench, *blobs(bench), "--contenders=icet-gpu,weft-gpu").items():
        yield Row(f"{case}, GPU", best.ms["weft-gpu"], "read-back + IceT", best.ms["icet-gpu"], 10)


def from_opengl(bench: Bench) -> Rows:
    ms = json.loads(mpirun(RANKS, built_program(bench, "bench_gl"), timed_frames(bench)))
    if not ms["icet"]:
        raise UnavailableError("the build did not find IceT")
    where, goal = ("software", None) if ms["software"] else ("GPU", 2)
    ours, theirs = (max(ms[name] - ms["alone"], 0.001) for name in ("adapter", "icet"))
    yield Row(f"added to an OpenGL frame, {where}", ours, "glReadPixels + IceT", theirs, goal)


CASES: dict[str, Callable[[Bench], Rows]] = {
    "composite-node": on_one_node,
    "composite-tcp": over_tcp,
    "composite-rendered": rendered_frames,
    "composite-bytes": traffic,
    "composite-python": from_python,
    "composite-gpu": on_the_gpu,
    "composite-opengl": from_opengl,
}
