"""Load balance on lopsided scenes, with one core a rank."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import median

import numpy as np

import workloads
from cases import Bench, Rows
from decomposition_cases import rank_counts, timed
from report import LIMIT, Row
from weft_program import Json, isosurface_scene, volume_scene
from workloads import View, Volume

SIDE = 256
FRAMES = 11  # After the first.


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


def zoomed(bench: Bench) -> Json:
    """From inside the data, at a spot in rank 0's half."""
    fog = workloads.fog(bench.data, SIDE)
    return volume_scene(fog, View((40, 40, 40), (640, 360), corner=(108, 108, 50)))


def settling(scene_of: Callable[[Bench], Json], clusters: str, bench: Bench) -> Rows:
    """Single frames are noisy, so the imbalance is the median of five around the tenth."""
    scene, ranks = bench.weft.save(bench.name, scene_of(bench)), rank_counts()[-1]
    flags = "--decomposition", "sort-last", "--clusters", clusters
    left = timed(bench, scene, ranks, FRAMES, *flags, "--no-balance")
    moved = timed(bench, scene, ranks, FRAMES, *flags)
    before, after = (100 * median(found["imbalance"][-5:]) for found in (left, moved))
    what = f"{bench.name}, slowest of mean"
    yield Row(what, after, f"at most (was {before:.0f})", 110, LIMIT, "%")
    rates = moved["frames_per_second"], left["frames_per_second"]
    what = f"{bench.name}, {moved['migrations']} moves"
    yield Row(what, rates[0], "--no-balance", rates[1], None, "/s", more_is_better=True)


CASES: dict[str, Callable[[Bench], Rows]] = {
    "balance-volume": partial(settling, matter_below, "auto"),
    "balance-zoomed": partial(settling, zoomed, "auto"),
    "balance-regions": partial(settling, surface_below, "regions"),
    "balance-least-loaded": partial(settling, surface_below, "least-loaded"),
}
