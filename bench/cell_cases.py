"""The comparisons on OpenFOAM cases and .vtu files, and their goals."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import median

from cases import MIB, Bench, Rows, isolated, x_display
from foam_case import SLICE_NORMAL, SLICE_ORIGIN, cube_case
from report import Row
from weft_program import Json, run, scene
from workloads import UnavailableError, View, milliseconds

vtk = partial(isolated, "peer_vtk_cells")
SIDES = {"1M": 100, "10M": 216}
SLICE: Json = {"type": "slice", "origin": SLICE_ORIGIN, "normal": SLICE_NORMAL, "color": "p"}


@dataclass(frozen=True)
class Subject:
    """A case, and what is drawn of its field p."""

    case: Path
    view: View
    plane: Json
    volume: Json
    values: list[float]

    def scene(self, layer: Json) -> Json:
        return scene(self.case, self.view, layer)


def volume_layer(low: float, high: float, opacity: float, distance: float) -> Json:
    """Nothing is wholly clear, so that no cell can be skipped."""
    return {
        "type": "volume",
        "field": "p",
        "colormap": [(low, 0.1, 0.3, 1.0), (high, 1.0, 0.3, 0.1)],
        "opacity": [(low, opacity), (high, opacity / 5)],
        "unit_distance": distance,
        "shade": False,
    }


def subject_of(name: str, bench: Bench, binary: bool = True) -> Subject:
    size = (640, 360) if bench.quick else (1280, 720)
    if name in SIDES:
        case = cube_case(bench.data, SIDES[name], binary)
        volume = volume_layer(-1.5, 1.5, 0.25, 0.1)
        return Subject(case, View((1, 1, 1), size), SLICE, volume, [0])
    marker = next(bench.motorbike.glob("*.foam"), None)
    if not marker:
        raise UnavailableError(f"{bench.motorbike} has no .foam file: give --motorbike")
    plane = SLICE | {"origin": (0, 0.013, 0.5), "normal": (0, 1, 0)}
    view = View((20, 8, 8), size, corner=(-5, -4, 0))
    return Subject(marker.resolve(), view, plane, volume_layer(-300, 200, 0.3, 1), [-30, -5, 5])


def phase_time(bench: Bench, subject: Subject, layer: Json, *phases: str) -> float:
    """A process each, so that every time of weft's is that of a first slice or isovalue."""
    drawn, repeats = subject.scene(layer), min(bench.frames, 3)
    runs = [bench.weft.bench(bench.name, drawn, "cpu", 1) for _ in range(repeats)]
    return float(median(sum(results[phase] for phase in phases) for results in runs))


def disk_to_slice(bench: Bench, subject: Subject, what: str, goal: float) -> Row:
    theirs = median(vtk("first_slice", subject.case) for _ in range(min(bench.frames, 3)))
    ours = phase_time(bench, subject, SLICE, "load_ms", "extract_ms")
    return Row(f"{what}, disk to slice", ours, "VTK", theirs, goal)


def listed_cells(bench: Bench) -> Rows:
    """A million cells in a .vtu file, whose faces weft has to match."""
    subject = subject_of("1M", bench)
    for shape, side in (("hexahedra", SIDES["1M"]), ("tetrahedra", 56)):
        for encoding in ("zlib", "raw"):
            path = bench.data / f"{shape}-{encoding}.vtu"
            if not path.exists():
                case = cube_case(bench.data, side)
                vtk("write_vtu", case, path, shape == "tetrahedra", encoding == "raw")
            yield disk_to_slice(bench, replace(subject, case=path), f"1M {shape}, {encoding}", 2)


def extraction(size: str, bench: Bench) -> Rows:
    subject, repeats = subject_of(size, bench), min(bench.frames, 3)
    ours = partial(phase_time, bench)
    for encoding in ("binary", "text") if size == "1M" else ("binary",):
        stored = subject_of(size, bench, encoding == "binary")
        yield disk_to_slice(bench, stored, f"{size} cells, {encoding}", 3)
    theirs = vtk("later_slice", subject.case, repeats)
    yield Row(f"{size} cells, slice", ours(subject, SLICE, "extract_ms"), "VTK", theirs, 3)
    for field, place in (("T", "point"), ("p", "cell")):
        layer: Json = {"type": "isosurface", "field": field, "values": [0], "color": [1, 1, 1]}
        theirs = vtk("isosurface", subject.case, field, repeats)
        what = f"{size} cells, isosurface, {place} field"
        yield Row(what, ours(subject, layer, "extract_ms"), "VTK", theirs, 3)


def pvbatch(bench: Bench, drawn: Json, frames: int) -> list[object]:
    if not shutil.which(bench.pvbatch):
        raise UnavailableError(f"{bench.pvbatch} not found: give --pvbatch")
    script = Path(__file__).with_name("peer_paraview_cells.py")
    options = ("--force-offscreen-rendering", "--disable-registry")
    arguments = (bench.weft.save(bench.name, drawn), bench.picture("paraview"), frames)
    return [bench.pvbatch, *options, script, *arguments]


def command(name: str, goal: float | None, bench: Bench) -> Rows:
    subject, repeats = subject_of(name, bench), min(bench.frames, 3)
    drawn = subject.scene(subject.plane)
    log = bench.weft.folder / f"{bench.name}.paraview.peaks"
    with x_display() as prefix:
        watched = (*prefix, "time", "--format=%M", f"--output={log}", *pvbatch(bench, drawn, 0))
        theirs = median(milliseconds(run, *watched) for _ in range(repeats))
    ours = median(milliseconds(bench.weft.render, bench.name, drawn, "cpu") for _ in range(repeats))
    bench.check_against("paraview")
    yield Row(f"{name}, command to PNG", ours, "pvbatch", theirs, goal)
    peak = bench.weft.peak_bytes(bench.name, drawn, 1) / MIB
    yield Row(f"{name}, peak memory", peak, "pvbatch", int(log.read_text()) / 1024, 2, "MiB")


def frames(name: str, as_volume: bool, bench: Bench) -> Rows:
    subject = subject_of(name, bench)
    surfaces: Json = {"type": "isosurface", "field": "p", "values": subject.values, "opacity": 0.4}
    drawn = subject.scene(subject.volume if as_volume else surfaces)
    with x_display() as prefix:
        theirs = float(run(*prefix, *pvbatch(bench, drawn, min(bench.frames, 3))).split()[-1])
    ours = bench.measure(drawn)["frame_ms"]
    bench.check_against("paraview")
    what, goal = ("volume", 20) if as_volume else ("translucent", 5)
    yield Row(f"{name}, {what} frame", ours, "ParaView", theirs, goal)


CASES: dict[str, Callable[[Bench], Rows]] = {
    "cells-extract-1M": partial(extraction, "1M"),
    "cells-extract-10M": partial(extraction, "10M"),
    "cells-vtu-1M": listed_cells,
    "cells-command-motorBike": partial(command, "motorBike", 10),
    "cells-command-1M": partial(command, "1M", 5),
    "cells-command-10M": partial(command, "10M", None),
    "cells-volume-motorBike": partial(frames, "motorBike", True),
    "cells-volume-1M": partial(frames, "1M", True),
    "cells-translucent-motorBike": partial(frames, "motorBike", False),
    "cells-translucent-1M": partial(frames, "1M", False),
}
