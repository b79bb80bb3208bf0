"""Frames a second on a small wall, whose windows answer at once and decode nothing."""

import json
import math
import time
from contextlib import ExitStack
from statistics import median

from cases import Bench, Rows
from report import Row
from serve_client import Client, WallWindow
from serve_orbits import serve

COLUMNS, ROWS = 3, 2
POSES_A_SECOND = 240
HEAD = (0, 0, 3)


def write_display(bench: Bench, stereo: str) -> str:
    screens = {
        "name": "wall",
        "grid": (COLUMNS, ROWS),
        "resolution": (160, 90) if bench.quick else (640, 360),
        "lower_left": (-1.6, -0.6, 0),
        "lower_right": (1.6, -0.6, 0),
        "upper_left": (-1.6, 0.6, 0),
    }
    path = bench.data / f"{bench.name}.display.json"
    path.write_text(
        json.dumps({"version": 1, "head": HEAD, "stereo": stereo, "screens": [screens]})
    )
    return str(path)


def sway(name: str, subject: str, stereo: str, bench: Bench) -> Rows:
    with ExitStack() as stack:
        server = stack.enter_context(
            serve(subject, bench, "--display", write_display(bench, stereo))
        )
        tracker = stack.enter_context(Client(server.url))
        urls = server.screen_urls(len(tracker.welcome["wall"]["screens"]))
        windows = [stack.enter_context(WallWindow(url)) for url in urls.values()]
        for window in windows:
            window.showing(at_rest=True)
        watched = windows[0]
        before, start = len(watched.swaps), time.monotonic()
        sent = {}
        for step in range(1, round(1.2 * bench.frames * POSES_A_SECOND)):
            time.sleep(max(start + step / POSES_A_SECOND - time.monotonic(), 0))
            x = 0.3 * math.sin(step / 120)
            sent[x] = time.monotonic()
            tracker.send("head", position=(x, *HEAD[1:]))
        swaps = watched.swaps[before:]
    if len(swaps) < 2:
        raise RuntimeError("the wall showed fewer than two frames")
    rate = (len(swaps) - 1) / (swaps[-1][0] - swaps[0][0])
    drawing = median(header["statistics"]["draw_ms"] for _, header in swaps)
    lag = median(1000 * (at - sent[header["head"]["position"][0]]) for at, header in swaps)
    yield Row(f"{name}, frames", rate, "drawing alone", 1000 / drawing, None, "/s", True)
    yield Row(f"{name}, pose to swap", lag, "drawing alone", drawing, None)


def tracked_wall(subject: str, bench: Bench) -> Rows:
    yield from sway(bench.name, subject, "none", bench)
    yield from sway(f"{bench.name}, stereo", subject, "two-streams", bench)
