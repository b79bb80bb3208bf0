"""Load balance on lopsided scenes, and sort-middle, with two ranks of one core each."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import median
from typing import Any

import numpy as np

import workloads
from cases import Bench, Rows
from report import LIMIT, Row
from weft_program import Json, isosurface_scene, run, volume_scene
from workloads import View, Volume

SIDE = 256
FRAMES_TO_SETTLE = 10
MOST_IMBALANCE = 1.1


def timed(bench: Bench, scene: Json, ranks: int, frames: int, *flags: str) -> dict[str, Any]:
    program = [bench.weft.program, "bench", bench.weft.save(bench.name, scene), "--json"]
    options = ["--device", "cpu", "--threads", 1, "--frames", frames, *flags]
    results: dict[str, Any] = json.loads(run("mpirun", "-n", ranks, *program, *options))
    return results


def lower_part(bench: Bench) -> tuple[Volume, View]:
    """The fog with nothing above 0.4 of its height, and a view of what is left."""
    fog = workloads.fog(bench.data, SIDE)
    part = replace(fog, path=bench.data / "fog-below.nrrd", opacities=[(-1.6, 0), (1.5, 0.01)])
    if not part.path.exists():
        voxels = fog.voxels()
        voxels[int(0.4 * SIDE) :] = np.float32(-2)
        workloads.write_nrrd(part.path, voxels, part.spacing)
    return part, replace(bench.view(part), extent=(SIDE, SIDE, 0.4 * SIDE))


def matter_below(bench: Bench) -> Json:
    return volume_scene(*lower_part(bench))


def surface_below(bench: Bench) -> Json:
    return isosurface_scene(*lower_part(bench)) | {"samples": 4}


def zoomed(scene_of: Callable[[Volume, View], Json], bench: Bench) -> Json:
    """From inside the data, at a spot in rank 0's half."""
    fog = workloads.fog(bench.data, SIDE)
    return scene_of(fog, replace(bench.view(fog), extent=(40, 40, 40), corner=(108, 108, 50)))


def lopsided(scene_of: Callable[[Bench], Json], *flags: str) -> Callable[[Bench], Rows]:
    def rows(bench: Bench) -> Rows:
        scene, frames = scene_of(bench), FRAMES_TO_SETTLE + 2
        left, moved = (
            timed(bench, scene, 2, frames, "--decomposition", "sort-last", *more)
            for more in (["--no-balance"], flags)
        )
        # Five frames around the tenth, as single frames are noisy.
        before, after = (median(found["imbalance"][-5:]) for found in (left, moved))
        yield Row(f"{bench.name}, slowest/mean", after, f"limit (was {before:.2f})", MOST_IMBALANCE, LIMIT, "x")
        rates = [found["frames_per_second"] for found in (moved, left)]
        what = f"{bench.name}, {moved['migrations']} moves"
        yield Row(what, rates[0], "--no-balance", rates[1], None, "/s", more_is_better=True)

    return rows


def sort_middle(bench: Bench) -> Rows:
    """Few large triangles and many pixels."""
    size = (640, 360) if bench.quick else (3840, 2160)
    layer = {"type": "isosurface", "color": "speed", "edges": True}
    scene: Json = {"version": 1, "data": "demo:32", "size": size, "layers": [layer]}
    one, two, last = (
        timed(bench, scene, ranks, 4 * bench.frames, "--decomposition", way)["frames_per_second"]
        for ranks, way in ((1, "sort-last"), (2, "sort-middle"), (2, "sort-last"))
    )
    yield Row("sort-middle, 2 ranks", two, "1 rank", one, 1.8, "/s", more_is_better=True)
    yield Row("sort-middle, 2 ranks", two, "sort-last", last, None, "/s", more_is_better=True)


CASES: dict[str, Callable[[Bench], Rows]] = {
    "balance-volume": lopsided(matter_below),
    "balance-volume-zoomed": lopsided(partial(zoomed, volume_scene)),
    "balance-regions": lopsided(surface_below, "--clusters", "regions"),
    "balance-least-loaded": lopsided(surface_below, "--clusters", "least-loaded"),
    "balance-surface-zoomed": lopsided(partial(zoomed, isosurface_scene)),
    "split-sort-middle": sort_middle,
}
