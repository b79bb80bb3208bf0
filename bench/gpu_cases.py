"""Streaming through a GPU, and one GPU driven twice. weft is compared with itself."""

import json
from collections.abc import Callable
from functools import partial

from cases import MIB, Bench, Rows
from pictures import psnr
from report import LIMIT, Row
from weft_program import Json, isosurface_scene, run, volume_scene

SAME_PICTURE_DECIBELS = 55


def fog_scene(make: Callable[..., Json], bench: Bench) -> Json:
    volume = bench.volume("fog")
    # Frames take 64 bytes a pixel, which would be much of a cap that this volume exceeds.
    return make(volume, bench.view(volume)) | {"size": (640, 360)}


def timings(bench: Bench, scene: Json, *flags: object) -> dict[str, float]:
    """Also keeps the picture, and fails unless it is that of the run without flags."""
    path = bench.weft.save(bench.name, scene)
    picture = bench.picture("flags" if flags else "weft")
    options = [path, "--device", "cuda", *flags]
    run(bench.weft.program, "render", *options, "-o", picture)
    if (decibels := psnr(picture, bench.picture("weft"))) < SAME_PICTURE_DECIBELS:
        raise RuntimeError(f"with {flags}, the picture agrees only to {decibels:.1f} dB")
    found: dict[str, float] = json.loads(
        run(bench.weft.program, "bench", *options, "--frames", 4 * bench.frames, "--json")
    )
    return found


def capped(make: Callable[..., Json], bench: Bench) -> Rows:
    """What a cap costs, whether it is kept, and how much is uploaded for each frame."""
    scene = fog_scene(make, bench)
    whole = timings(bench, scene)
    for part in (2, 4):
        cap = int(whole["gpu_bytes"] / part / MIB)
        found = timings(bench, scene, "--gpu-memory", f"{cap}M")
        what = f"{bench.name}, 1/{part} of the memory"
        if found["streamed_bytes"] == 0:
            raise RuntimeError(f"{what} was not streamed")
        yield Row(what, found["frame_ms"], "all of it", whole["frame_ms"], None)
        yield Row(what, found["gpu_bytes"] / MIB, "the cap", cap, LIMIT, "MiB")
        sent = found["streamed_bytes"] / MIB
        yield Row(what, sent, "all of the data", whole["gpu_bytes"] / MIB, None, "MiB")


def overlap(bench: Bench) -> Rows:
    """A 4K picture is read back while the next is drawn."""
    found = timings(bench, fog_scene(isosurface_scene, bench) | {"size": (3840, 2160)})
    alone = 1000 / found["frame_ms"]
    yield Row(bench.name, found["frames_per_second"], "one at a time", alone, 1, "/s", True)


def twice(bench: Bench) -> Rows:
    """Two threads share one GPU, so this is the cost of the threads and of compositing."""
    scene = fog_scene(volume_scene, bench) | {"size": (1920, 1080)}
    once = timings(bench, scene)["frames_per_second"]
    for decomposition in ("sort-last", "time"):
        found = timings(bench, scene, "--gpus", "0,0", "--decomposition", decomposition)
        what = f"{bench.name}, {decomposition}"
        yield Row(what, found["frames_per_second"], "one thread", once, None, "/s", True)


CASES: dict[str, Callable[[Bench], Rows]] = {
    "gpu-cap-volume": partial(capped, volume_scene),
    "gpu-cap-isosurface": partial(capped, isosurface_scene),
    "gpu-overlap": overlap,
    "gpu-twice": twice,
}
