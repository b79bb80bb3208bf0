"""The goals of `weft serve`, as clients see them on orbits of real data."""

import bisect
import itertools
import math
import random
import time
from collections import deque
from collections.abc import Iterator
from statistics import mean, median, quantiles
from typing import Any

from cases import MIB, Bench, Rows
from report import LIMIT, Row
from serve_client import Client, Parcel
from serve_process import Server
from serve_proxy import Proxy
from workloads import UnavailableError

CODERS = {"H.264": "h264", "JPEG": "jpeg"}
INPUTS_A_SECOND = 60
CLIENTS = 16


def serve(subject: str, bench: Bench, *flags: str) -> Server:
    data, *layers = (bench.brain_file, "--iso", 60) if subject == "brain" else (bench.motorbike,)
    if not data.exists():
        raise UnavailableError(f"{data} not found: give --{subject.lower()}")
    return Server(bench.weft.program, "serve", data, *layers, *flags, "--device", bench.device)


def size_of(bench: Bench) -> tuple[int, int]:
    return (640, 360) if bench.quick else (1920, 1080)


class Hand(Client):
    """Turns the default camera about the upright axis, a degree an input."""

    def __init__(self, url: str, size: tuple[int, int], **settings: object) -> None:
        super().__init__(url)
        self.size = size
        self.moves: dict[int, float] = {}
        self.send("settings", **settings)
        self.camera = self.frame(input=self.view(size)).header["camera"]

    def turn(self) -> int:
        (x, y, z), middle = self.camera["position"], self.camera["look_at"]
        arm = complex(x - middle[0], y - middle[1]) * 1j ** (len(self.moves) / 90)
        position = (middle[0] + arm.real, middle[1] + arm.imag, z)
        now = time.monotonic()
        camera = {"position": position, "look_at": middle, "up": (0, 0, 1)}
        number = self.view(self.size, camera=camera)
        self.moves[number] = now
        return number

    def orbit(self, seconds: float) -> list[Parcel]:
        """Gives the frames in motion."""
        start, before = time.monotonic(), len(self.frames)
        for step in range(round(seconds * INPUTS_A_SECOND)):
            time.sleep(max(start + step / INPUTS_A_SECOND - time.monotonic(), 0))
            last = self.turn()
        self.frame(input=last)
        return [frame for frame in self.frames[before:] if not frame.header["at_rest"]]

    def lags(self) -> list[float]:
        """For each move, the milliseconds until a frame had come that shows it or a later one."""
        shown = [frame.header["input"] for frame in self.frames]
        return [
            1000 * (self.frames[bisect.bisect_left(shown, number)].arrived - moved)
            for number, moved in self.moves.items()
        ]


def pace(name: str, frames: list[Parcel], size: tuple[int, int]) -> Rows:
    rate = (len(frames) - 1) / (frames[-1].arrived - frames[0].arrived)
    yield Row(f"{name}, frames", rate, "the aim", 30, None, "/s", more_is_better=True)
    width = mean(frame.header["size"][0] for frame in frames)
    yield Row(f"{name}, mean width", width, "the view", size[0], None, "px", more_is_better=True)


def fast_link(subject: str, bench: Bench) -> Rows:
    size = size_of(bench)
    with serve(subject, bench) as server:
        for coder, part in CODERS.items():
            with Hand(server.url, size, h264=part == "h264") as hand:
                frames = hand.orbit(1.2 * bench.frames)
            if part not in frames[0].parts:
                raise UnavailableError(f"this weft has no {coder}")
            full = [frame for frame in frames if tuple(frame.header["size"]) == size]
            times = [frame.header["statistics"]["code_ms"] for frame in full]
            if len(times) < 2:
                raise UnavailableError("this machine is too slow to keep frames at full size")
            name = f"{bench.name}, {coder}"
            yield Row(f"{name}, to socket", median(times), "at most", 16, LIMIT)
            yield Row(f"{name}, 95% within", quantiles(times, n=20)[-1], "at most", 16, None)
            yield from pace(name, frames, size)


def slow_link(subject: str, bench: Bench) -> Rows:
    size = size_of(bench)
    with (
        serve(subject, bench) as server,
        Proxy(server.port, 10e6, 0.080) as proxy,
        Hand(server.url_at(proxy.port), size, h264=True) as hand,
    ):
        frames = hand.orbit(3 * bench.frames)
        steady = len(hand.moves)
        # Each time, the hand moves on as the exact frame begins to come.
        for _ in range(bench.frames):
            hand.wait_for_a_chunk()
            hand.orbit(0.5)
        lags = hand.lags()
    third = math.ceil(steady / 3)
    first, last = median(lags[:third]), median(lags[steady - third : steady])
    yield Row(f"{bench.name}, last third", last, "1.1 x first third", 1.1 * first, LIMIT)
    yield Row(f"{bench.name}, worst", max(lags[:steady]), "at most", 250, LIMIT)
    yield Row(f"{bench.name}, worst on resuming", max(lags[steady:]), "at most", 250, LIMIT)
    yield from pace(bench.name, frames, size)


def memory(subject: str, bench: Bench) -> Rows:
    """After every few frames of each client, the oldest leaves and another comes."""
    dice = random.Random(1)
    width, height = size_of(bench)
    kinds: Iterator[tuple[dict[str, Any], int]] = itertools.cycle(
        [({"h264": True}, 1), ({"h264": False}, 2), ({"h264": True}, 3), ({"mode": "lossless"}, 4)]
    )
    hands: deque[Hand] = deque()
    resident, frames = [], 0
    with serve(subject, bench) as server:
        while frames < 2000 * bench.frames:
            while len(hands) < CLIENTS:
                settings, divisor = next(kinds)
                size = (width // divisor - dice.randrange(40), height // divisor)
                hands.append(Hand(server.url, size, **settings))
            for _ in range(4):
                for hand, number in [(hand, hand.turn()) for hand in hands]:
                    hand.frame(input=number)
                frames += CLIENTS
            resident.append(server.resident_bytes() / MIB)
            hands.popleft().close()
        for hand in hands:
            hand.close()
    quarter = len(resident) // 4
    second, last = max(resident[quarter : 2 * quarter]), max(resident[-quarter:])
    yield Row(f"{bench.name}, last quarter", last, "1.05 x second", 1.05 * second, LIMIT, "MiB")
