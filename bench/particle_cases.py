"""Live particles with the geometry around them, and their goals."""

import json
import math
import time
from collections.abc import Callable
from functools import cache, partial
from statistics import mean
from typing import cast

from cases import Bench, Rows, call_peer
from cell_cases import subject_of
from report import Row
from weft_program import Json, run

GRID = "demo:256"
LIFETIME = 150
FRAMES_A_SECOND = 30
TRANSPORTS = {"shared memory": [], "TCP": ["--mca", "pml", "ob1", "--mca", "btl", "self,tcp"]}


def data_and_context(subject: str, bench: Bench) -> tuple[str, Json]:
    if subject == "motorBike":
        body: Json = {"type": "surface", "patches": ["motorBike*"], "color": "gray"}
        return str(subject_of(subject, bench).case), body
    return subject, {"type": "isosurface", "color": "gray"}


def emitting(subject: str, rate: int, bench: Bench, **keys: object) -> Json:
    data, context = data_and_context(subject, bench)
    particles = {"type": "particles", "emitters": [{"count": rate}], **keys}
    size = (640, 360) if bench.quick else (1920, 1080)
    return {"version": 1, "data": data, "size": size, "samples": 1, "layers": [context, particles]}


@cache
def rate_for(subject: str, count: int, bench: Bench) -> int:
    """How many to emit a step for `count` to be alive. A trial shows how many leave early."""
    trial = bench.weft.bench(bench.name, emitting(subject, 200, bench), bench.device, 1)
    return math.ceil(1.02 * 200 * count / trial["particles"])


def smoke(subject: str, count: int, bench: Bench, **keys: object) -> Json:
    return emitting(subject, rate_for(subject, count, bench), bench, **keys)


def rate_row(what: str, rate: float, subject: str) -> Row:
    goal = 1 if subject == GRID else None
    return Row(what, rate, "at least", FRAMES_A_SECOND, goal, "/s", more_is_better=True)


def frames(subject: str, count: int, bench: Bench, **keys: object) -> Rows:
    scene = smoke(subject, count, bench, **keys)
    found = bench.weft.bench(bench.name, scene, bench.device, 6 * bench.frames)
    what = f"{subject}, {found['particles']:,} particles"
    yield rate_row(what, found["frames_per_second"], subject)


def served(subject: str, count: int, bench: Bench) -> Rows:
    return cast(Rows, call_peer(__name__, "watch", subject, count, bench))


def watch(subject: str, count: int, bench: Bench) -> Rows:
    """The frames that a client gets, once the stream has developed."""
    from serve_client import Client  # It needs websocket-client.
    from serve_process import Server

    scene = smoke(subject, count, bench)
    path = bench.weft.save(bench.name, scene)
    with (
        Server(bench.weft.program, "serve", path, "--device", bench.device) as server,
        Client(server.url) as client,
    ):
        client.send("settings", h264=True)
        client.view(cast(tuple[int, int], scene["size"]))
        client.wait(lambda: len(client.frames) > LIFETIME)
        time.sleep(bench.frames / 2)
        seen = client.frames[LIFETIME:]
    width = mean(frame.header["size"][0] for frame in seen)
    rate = (len(seen) - 1) / (seen[-1].arrived - seen[0].arrived)
    yield rate_row(f"{subject} served, {width:.0f} px wide", rate, subject)


def ahead(bench: Bench) -> Rows:
    """One rank advects and one draws. The time is that in which the second receives."""
    trace, steps = bench.weft.folder / f"{bench.name}.trace.json", 8 * bench.frames
    for transport, options in TRANSPORTS.items():
        for count in (5000, 250_000):
            microseconds = {}
            for steps_ahead in (1, 2, 4, 8):
                scene = smoke("demo:64", count, bench, advecting_ranks=1, steps_ahead=steps_ahead)
                path = bench.weft.save(bench.name, scene | {"size": (640, 360)})
                program = [bench.weft.program, "bench", path, "--frames", steps, "--trace", trace]
                run("mpirun", "-n", 2, *options, *program)
                times = sorted(
                    event["dur"]
                    for event in json.loads(trace.read_text())["traceEvents"]
                    if event["name"] == "send particles" and event["pid"] == 0
                )
                microseconds[steps_ahead] = times[len(times) // 2] / steps_ahead
                what = f"{count:,} by {transport}, {steps_ahead} ahead"
                yield Row(what, microseconds[steps_ahead], "1 ahead", microseconds[1], None, "us")


CASES: dict[str, Callable[[Bench], Rows]] = {
    "particles-grid": partial(frames, GRID, 250_000),
    "particles-motorBike": partial(frames, "motorBike", 250_000),
    "particles-serve-grid": partial(served, GRID, 250_000),
    "particles-serve-motorBike": partial(served, "motorBike", 250_000),
    "particles-ahead": ahead,
    "gpu-particles": partial(frames, GRID, 50_000_000, point_size=2),
}
