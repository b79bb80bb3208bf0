"""Streamlines against vtkStreamTracer, and their goals."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from cases import Bench, Rows, isolated
from cell_cases import subject_of
from report import Row
from weft_program import Json, run, scene
from workloads import View, write_whole

vtk = partial(isolated, "peer_vtk_flow")


def abc_flow(folder: Path, side: int) -> Path:
    """Arnold, Beltrami and Childress's flow, two periods wide, with unit spacing."""
    path = folder / f"abc-{side}.vtk"
    if not path.exists():
        z, y, x = np.meshgrid(*3 * [np.linspace(0, 4 * np.pi, side, dtype="f4")], indexing="ij")
        a, b = 3**0.5, 2**0.5
        parts = (
            a * np.sin(z) + np.cos(y),
            b * np.sin(x) + a * np.cos(z),
            np.sin(y) + b * np.cos(x),
        )
        header = (
            "# vtk DataFile Version 3.0\nABC flow\nBINARY\nDATASET STRUCTURED_POINTS\n"
            f"DIMENSIONS {side} {side} {side}\nORIGIN 0 0 0\nSPACING 1 1 1\n"
            f"POINT_DATA {side**3}\nVECTORS U float\n"
        )
        write_whole(path, header, np.stack(parts, axis=-1).astype(">f4"))
    return path


def compare(bench: Bench, what: str, data: Path, lines: Json, goal: float) -> Rows:
    """weft runs in a fresh process each time, so all that it builds is counted."""
    layer: Json = {"type": "streamlines", "field": "U", "range": (0, 30)}
    drawn = scene(data, View((1, 1, 1), (64, 64)), layer | lines)
    extracted = bench.weft.folder / f"{bench.name}.vtp"
    run(bench.weft.program, "extract", bench.weft.save(bench.name, drawn), "-o", extracted)
    ours = median(
        bench.weft.bench(bench.name, drawn, bench.device, 1)["extract_ms"]
        for _ in range(bench.frames)
    )
    our_steps, their_steps, theirs = vtk("trace_like", data, extracted, min(bench.frames, 3))
    extracted.unlink()
    rates = (our_steps / ours / 1e3, their_steps / theirs / 1e3)
    what = f"{what}, {our_steps / 1e6:.2f}M steps"
    yield Row(what, rates[0], "vtkStreamTracer", rates[1], goal, "M/s", more_is_better=True)


def on_grid(side: int, count: int, bench: Bench) -> Rows:
    seeds = {"shape": "sphere", "center": 3 * [side / 2], "radius": side / 4, "count": count}
    lines: Json = {"seeds": seeds, "duration": side / 5}
    yield from compare(bench, f"{side}³ grid, {count} lines", abc_flow(bench.data, side), lines, 10)


def on_motorbike(count: int, bench: Bench) -> Rows:
    plane = {"shape": "plane", "center": (-1, 0, 0.75), "u": (0, 0.5, 0), "v": (0, 0, 0.7)}
    lines: Json = {"seeds": plane | {"count": count}, "duration": 0.3}
    case = subject_of("motorBike", bench).case
    yield from compare(bench, f"motorBike, {count} lines", case, lines, 3)


CASES: dict[str, Callable[[Bench], Rows]] = {
    "flow-grid-64": partial(on_grid, 64, 10_000),
    "flow-grid-256": partial(on_grid, 256, 2000),
    "flow-motorBike-few": partial(on_motorbike, 20),
    "flow-motorBike": partial(on_motorbike, 200),
}
