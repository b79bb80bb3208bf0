"""Every feature and format at three sizes, beside VTK. The goal is 2x throughout."""

import json
import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image

from breadth_features import FEATURES, SIDES, Feature, layer_of
from cases import Bench, Rows, isolated
from report import Row
from weft_program import Json, run, scene
from workloads import UnavailableError, View, milliseconds

GOAL = 2
SIZES = ("small", "usual", "large")
FORMATS = {
    "grid": ("vti", "mha", "nii.gz", "tif"),
    "mesh": ("vtp", "stl", "ply", "obj"),
    "cells": ("vtu", "vtk", "vtkhdf", "exo", "0.case"),
}
FILM_FRAMES = 48
TIME_PNG = """
import sys, timeit, weft
picture = weft.render(sys.argv[1])
print(1000 * sorted(timeit.repeat(lambda: picture.save(sys.argv[2]), number=1, repeat=5))[2])
"""

features = partial(isolated, "peer_vtk_breadth")
formats = partial(isolated, "peer_vtk_formats")


def swirl(bench: Bench, kind: str, size: int) -> Path:
    side = SIDES[kind][size]
    path = bench.data / f"swirl-{side}-raw.{'vti' if kind == 'grid' else 'vtu'}"
    if not path.exists():
        features("write_swirl", kind, side, path)
    return path


def view_of(bench: Bench, feature: Feature) -> View:
    view = View((1, 1, 1), (640, 360) if bench.quick else (1920, 1080))
    return replace(view, sides_away=0.3) if feature.inside else view


def scene_of(bench: Bench, kind: str, size: int, feature: Feature) -> Json:
    layer = layer_of(feature, SIDES[kind][size])
    whole = scene(swirl(bench, kind, size), view_of(bench, feature), layer)
    return whole | {"samples": feature.samples}


def timings(bench: Bench, contents: Json) -> dict[str, float]:
    """Medians over a few processes, since each loads and extracts once."""
    repeats = range(min(bench.frames, 3))
    runs = [bench.weft.bench(bench.name, contents, "cpu", bench.frames) for _ in repeats]
    return {key: median(run[key] for run in runs) for key in runs[0] if key.endswith("_ms")}


def drawn(kind: str, size: int, whole: Bench) -> Rows:
    for name, feature in FEATURES[kind].items():
        bench = replace(whole, name=f"{whole.name}-{name.replace(' ', '-')}")
        contents = scene_of(bench, kind, size, feature)
        drawing = (feature, view_of(bench, feature), bench.frames, bench.picture("vtk"))
        extracting, theirs = features("measure", swirl(bench, kind, size), *drawing)
        ours = timings(bench, contents)
        bench.weft.render(bench.name, contents, "cpu")
        # Each side has its own arrows and its own ends of lines, and Q of cells is smoothed.
        if feature.geometry not in ("arrows", "lines", "tubes", "Q") and not feature.look:
            bench.check_against("vtk")
        what = f"{SIZES[size]} {kind}, {name}"
        if feature.is_plain:
            yield Row(f"{what}, extract", ours["extract_ms"], "VTK", extracting, GOAL)
        first = ours["load_ms"] + ours["extract_ms"] + ours["first_frame_ms"]
        yield Row(f"{what}, first", first, "VTK", theirs.first, GOAL)
        yield Row(f"{what}, frame", ours["frame_ms"], "VTK", theirs.frame, GOAL)


def loaded(size: int, bench: Bench) -> Rows:
    """Volumes and meshes until they are in memory; cells until their outside is found too."""
    for kind, endings in FORMATS.items():
        source = swirl(bench, "cells" if kind == "cells" else "grid", size)
        layer: Json = {"type": "surface", "color": "white"} if kind == "mesh" else {}
        for ending in endings:
            path = bench.data / f"swirl-{kind}-{size}.{ending}"
            if not path.exists():
                formats("convert", source, path, kind == "mesh")
            ours = timings(bench, scene(path, View((1, 1, 1), (64, 64)), layer))
            theirs = formats("load_time", path, kind == "cells", min(bench.frames, 3))
            time = ours["load_ms"] + (ours["extract_ms"] if kind == "cells" else 0)
            yield Row(f"{SIZES[size]} {kind}, load .{ending}", time, "VTK", theirs, GOAL)


def written(bench: Bench) -> Rows:
    """A PNG from pixels in memory, and what an MP4 adds to drawing its frames."""
    if not shutil.which("ffmpeg"):
        raise UnavailableError("ffmpeg not found")
    for name in ("isosurface", "lit volume"):
        contents = scene_of(bench, "grid", 1, FEATURES["grid"][name])
        for size in ((640, 360), (1920, 1080), (7680, 4320)):
            path = bench.weft.save(bench.name, contents | {"size": size})
            package = f"PYTHONPATH={bench.weft.program.parent.parent / 'python'}"
            ours = json.loads(
                run("env", package, bench.python, "-c", TIME_PNG, path, bench.picture("weft"))
            )
            pixels = np.asarray(Image.open(bench.picture("weft")).convert("RGB"))
            theirs = formats("png_time", pixels, bench.picture("vtk"), 3)
            yield Row(f"PNG of {name}, {size[0]}x{size[1]}", ours, "VTK, level 1", theirs, GOAL)

    path = bench.weft.save(bench.name, scene_of(bench, "grid", 1, FEATURES["grid"]["isosurface"]))
    film = (bench.weft.program, "render", path, "--orbit", "--frames", FILM_FRAMES, "-o")
    stem = bench.weft.folder / bench.name
    run(*film, f"{stem}.png")
    run(
        "ffmpeg",
        "-y",
        "-i",
        f"{stem}_%04d.png",
        "-pix_fmt",
        "rgb24",
        "-c:v",
        "rawvideo",
        f"{stem}.nut",
    )
    x264 = ("-c:v", "libx264", "-preset", "veryfast", "-crf", 19, "-pix_fmt", "yuv420p")
    theirs = milliseconds(run, "ffmpeg", "-y", "-i", f"{stem}.nut", *x264, f"{stem}.ffmpeg.mp4")
    ours = milliseconds(run, *film, f"{stem}.mp4")
    yield Row(f"MP4 of {FILM_FRAMES} frames, drawn too", ours, "ffmpeg, coding alone", theirs, None)


CASES: dict[str, Callable[[Bench], Rows]] = {"breadth-writing": written}
for number, word in enumerate(SIZES):
    CASES |= {f"breadth-{kind}-{word}": partial(drawn, kind, number) for kind in FEATURES}
    CASES[f"breadth-loading-{word}"] = partial(loaded, number)
