"""Each decomposition on the workload it suits, with one core a rank, and their goals."""

import json
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import workloads
from cases import Bench, Rows
from report import LIMIT, Row
from weft_program import Json, isosurface_scene, run, volume_scene
from workloads import UnavailableError

REPEATS = 2
GOAL_ON_TWO = 1.8
GOALS_ON_SIXTEEN = {"sort-last": 12, "sort-first": 12, "time": 12}
DECOMPOSITIONS = ("sort-last", "sort-first", "sort-middle", "time", "pixel", "hybrid", "stereo")


def fog(bench: Bench) -> Json:
    """Rays, evenly spread over the data."""
    volume = workloads.fog(bench.data, 128)
    return volume_scene(replace(volume, step=1.5), bench.view(volume))


def lopsided(bench: Bench) -> Json:
    """The camera looks past the fog, which crosses the top of the picture as it turns."""
    volume = workloads.fog(bench.data, 128)
    view = bench.view(volume)
    x, y, z = volume.extent
    wider = replace(view, extent=(1.6 * x, 1.6 * y, 1.6 * z), corner=(0, -0.3 * y, -0.9 * z))
    return volume_scene(replace(volume, step=0.5), wider)


def triangles(bench: Bench) -> Json:
    """2.5 million of them, with four samples a pixel."""
    volume = workloads.fog(bench.data, 256)
    return isosurface_scene(volume, bench.view(volume)) | {"samples": 4}


def coarse(bench: Bench) -> Json:
    """Few large triangles and many pixels: 4,880 with edges, at 4K with four samples a pixel."""
    size = (640, 360) if bench.quick else (3840, 2160)
    layer = {"type": "isosurface", "color": "speed", "edges": True}
    return {"version": 1, "data": "demo:32", "size": size, "annotations": False, "layers": [layer]}


SCENES = {"fog": fog, "lopsided": lopsided, "triangles": triangles, "coarse": coarse}
SUITS = {
    "sort-last": "fog",
    "sort-first": "triangles",
    "sort-middle": "coarse",
    "time": "fog",
    "pixel": "lopsided",
    "hybrid": "fog",
    "stereo": "lopsided",
}


def rank_counts() -> list[int]:
    """2, and 16 or else all cores."""
    cores = len(os.sched_getaffinity(0))
    if cores < 2:
        raise UnavailableError("needs 2 cores")
    return sorted({2, min(cores, 16)})


def timed(bench: Bench, scene: Path, ranks: int, frames: int, *flags: str) -> Any:  # noqa: ANN401
    launcher = ["mpirun", "-n", ranks, "--bind-to", "none"]
    options = ["--device", "cpu", "--threads", 1, "--frames", frames, "--json"]
    return json.loads(run(*launcher, bench.weft.program, "bench", scene, *options, *flags))


def measure(bench: Bench, subject: str, decomposition: str, ranks: int, frames: int) -> Any:  # noqa: ANN401
    scene = bench.weft.save(bench.name, SCENES[subject](bench))
    return timed(bench, scene, ranks, frames, "--decomposition", decomposition)


def frames_for(ranks: int, bench: Bench) -> int:
    """Whole turns of the ranks."""
    return ranks * max(2, -(-2 * bench.frames // ranks))


def rate_of(bench: Bench, decomposition: str, ranks: int, frames: int) -> float:
    found = measure(bench, SUITS[decomposition], decomposition, ranks, frames)
    return float(found["frames_per_second"])


def rate_apart(bench: Bench, decomposition: str, processes: int, frames: int) -> float:
    """Of unrelated processes at once: what the cores can give when all are busy."""
    with ThreadPoolExecutor(processes) as pool:
        copies = [replace(bench, name=f"{bench.name}-{number}") for number in range(processes)]
        return sum(pool.map(lambda copy: rate_of(copy, decomposition, 1, frames), copies))


def speed_up(decomposition: str, bench: Bench) -> Rows:
    """The best of a few runs on each side, as other users of a machine only ever slow one."""
    for ranks in rank_counts():
        frames = frames_for(ranks, bench)
        runs = [
            (
                rate_of(bench, decomposition, 1, frames),
                rate_apart(bench, decomposition, ranks, frames),
                rate_of(bench, decomposition, ranks, frames),
            )
            for _ in range(1 if bench.quick else REPEATS)
        ]
        one, apart, many = map(max, zip(*runs, strict=True))
        goals = {2: GOAL_ON_TWO, 16: GOALS_ON_SIXTEEN.get(decomposition)}
        what = f"{decomposition}, {SUITS[decomposition]}, {ranks} ranks"
        row = partial(Row, what, many, unit="/s", more_is_better=True)
        yield row("1 rank", one, goals.get(ranks))
        yield row(f"{ranks} processes apart", apart, None)


def side_by_side(subject: str, bench: Bench) -> Rows:
    """All decompositions on one scene: the wait for a frame, and the rate of a film."""
    ranks = rank_counts()[-1]
    frames = frames_for(ranks, bench)
    one = measure(bench, subject, "sort-last", 1, frames)
    for decomposition in DECOMPOSITIONS:
        if ranks == 2 and decomposition in ("hybrid", "stereo"):
            continue  # They are sort-first and time.
        many = measure(bench, subject, decomposition, ranks, frames)
        what = f"{subject}, {decomposition} on {ranks}"
        yield Row(f"{what}, frame", many["frame_ms"], "1 rank", one["frame_ms"], None)
        rates = many["frames_per_second"], one["frames_per_second"]
        yield Row(f"{what}, film", rates[0], "1 rank", rates[1], None, "/s", more_is_better=True)


def moving_tiles(bench: Bench) -> Rows:
    """The slowest rank's time over the mean, as the median of the tenth to the fourteenth frame."""
    for ranks in rank_counts():
        slowest = 100 * median(measure(bench, "lopsided", "sort-first", ranks, 13)["imbalance"][9:])
        yield Row(f"tiles of {ranks} ranks, slowest of mean", slowest, "at most", 110, LIMIT, "%")


CASES: dict[str, Callable[[Bench], Rows]] = (
    {f"split-{name}": partial(speed_up, name) for name in SUITS}
    | {f"split-all-{subject}": partial(side_by_side, subject) for subject in SCENES}
    | {"split-tiles": moving_tiles}
)
