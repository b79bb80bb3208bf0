"""A lattice of a million sites: inside a solver, and from a HemeLB file."""

import struct
from collections.abc import Callable
from pathlib import Path

import numpy as np

from cases import Bench, Rows
from report import LIMIT, Row
from weft_program import Json, run
from workloads import UnavailableError

MOST_MS_IN_A_SOLVER = 150


def branching_vessel(folder: Path, radius: int) -> Path:
    """An .xtr file of a pipe that forks, with a parabolic flow. A radius of 30 gives 10^6 sites."""
    path = folder / f"vessel-{radius}.xtr"
    if path.exists():
        return path
    x, y, z = np.ogrid[: 8 * radius, : 2 * radius + 1, : 8 * radius]
    aside = np.maximum(z - 3 * radius, 0) * 0.55
    share = 1 - ((np.abs(x - 4 * radius) - aside) ** 2 + (y - radius) ** 2) / radius**2
    sites = np.argwhere(share > 0)
    speed = share[share > 0]
    rows = np.zeros(len(sites), [("site", ">u4", 3), ("pressure", ">f4"), ("velocity", ">f4", 3)])
    rows["site"] = sites
    rows["pressure"] = 1 - sites[:, 2] / (8 * radius)
    rows["velocity"][:, 0] = 0.55 * speed * np.sign(sites[:, 0] - 4 * radius)
    rows["velocity"][sites[:, 2] < 3 * radius, 0] = 0
    rows["velocity"][:, 2] = speed
    fields = struct.pack(">I8s3II8s3I", 8, b"pressure", 1, 0, 0, 8, b"velocity", 3, 0, 0)
    header = struct.pack(
        ">3I4dQ2I", 0x686C6221, 0x78747204, 5, 1, 0, 0, 0, len(sites), 2, len(fields)
    )
    partial = path.with_suffix(".partial")
    partial.write_bytes(header + fields + struct.pack(">Q", 1000) + rows.tobytes())
    return partial.rename(path)


def in_a_solver(bench: Bench) -> Rows:
    program = bench.weft.program.with_name("bench_situ")
    if not program.is_file():
        raise UnavailableError(f"{program} not found: build with -DWEFT_BENCHMARKS=ON")
    for what, launcher in {"2 threads": [], "2 ranks": ["mpirun", "-n", "2"]}.items():
        heading, _, values = run(*launcher, program, "sites rays").splitlines()
        row = dict(zip(map(str.strip, heading.split("|")), values.split("|"), strict=True))
        took = float(row["new values, ms"])
        yield Row(f"lattice in situ, {what}", took, "at most", MOST_MS_IN_A_SOLVER, LIMIT)


def from_a_file(bench: Bench) -> Rows:
    """Each layer's frame, beside its time from the file to the first picture."""
    data = branching_vessel(bench.data, 10 if bench.quick else 30)
    layers: dict[str, Json] = {
        "rays": {"type": "rays"},
        "slice": {"type": "slice", "normal": [0, 1, 0]},
        "isosurface": {"type": "isosurface", "field": "velocity", "values": [0.5]},
        "streamlines": {"type": "streamlines"},
    }
    size = (640, 360) if bench.quick else (1920, 1080)
    for name, layer in layers.items():
        scene: Json = {"version": 1, "data": str(data), "size": size, "layers": [layer]}
        found = bench.weft.bench(f"{bench.name}-{name}", scene, bench.device, bench.frames)
        first = found["load_ms"] + found["extract_ms"] + found["first_frame_ms"]
        yield Row(f"lattice {name}, next frame", found["frame_ms"], "file to first", first, None)


CASES: dict[str, Callable[[Bench], Rows]] = {
    "lattice-situ": in_a_solver,
    "lattice-file": from_a_file,
}
