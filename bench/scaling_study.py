"""Measures and simulates what docs/scaling.md shows, and draws its plots. It needs Matplotlib."""

import argparse
import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import scaling_plots
from weft_program import Json, run

BENCH = Path(__file__).resolve().parent
BIN = BENCH.parent / "build/bin"
SIZES = ((256, 256), (512, 512), (1024, 1024), (1920, 1080), (3840, 2160))
LINK_MBIT = 200
CLASSICS = ("direct-send", "binary-swap", "2-3-swap")
LAYERS = {
    "volume": ["demo:256", "--volume", "speed"],
    "isosurface": ["demo:256", "--iso", "speed"],
}

Size = tuple[int, int]
Launcher = list[object]


def output_of(*command: object) -> Any:  # noqa: ANN401
    return json.loads(run(*command))


def on_this_node(ranks: int) -> Launcher:
    crowded = int(ranks > len(os.sched_getaffinity(0)))
    return ["mpirun", "-n", ranks, "--bind-to", "none", "--mca", "mpi_yield_when_idle", crowded]


def over_loopback() -> Launcher:
    return [*on_this_node(2), "--mca", "btl", "self,tcp"]


def on_emulated_nodes(nodes: int) -> Launcher:
    return [BENCH / "scaling/emulate", nodes, LINK_MBIT]


def trial(launcher: Launcher, *words: object) -> Any:  # noqa: ANN401
    return output_of(*launcher, BIN / "bench_scaling", *words)


def plan(ranks: int, schedule: str, size: Size, *flags: object) -> Any:  # noqa: ANN401
    question = ["--ranks", ranks, "--compositor", schedule, "--size", f"{size[0]}x{size[1]}"]
    return output_of(BIN / "weft", "plan", *question, *flags, "--json")


def checked(
    launcher: Launcher, ranks: int, schedule: str, sizes: tuple[Size, ...], frames: int, link: Json
) -> Iterator[Json]:
    """Measured frames, each beside what both models predict from the link's rates."""
    rates = [word for name, rate in link.items() for word in (f"--{name}", rate)]
    sides = [side for size in sizes for side in size]
    for found in trial(launcher, "frames", "messages", schedule, frames, *sides):
        # The compositor does not know the link, so `auto` is what it takes at the default rates.
        taken = plan(ranks, schedule, found["size"], "--engine", "latency-bandwidth")["compositor"]
        for engine in ("simgrid", "latency-bandwidth"):
            told = plan(ranks, taken, found["size"], "--engine", engine, *rates)
            found[engine] = {
                "gathered_ms": told["predicted_ms"],
                "distributed_ms": told["exchange_ms"],
            }
        yield found | {"ranks": ranks, "schedule": schedule, "taken": taken, "link": link}


def shared_memory() -> Iterator[Json]:
    sides = [side for size in SIZES for side in size]
    for ranks in (1, 2, 4, 8, 16):
        for found in trial(on_this_node(ranks), "frames", "shared", "auto", 15, *sides):
            yield found | {"ranks": ranks}


def loopback() -> Iterator[Json]:
    link = trial(over_loopback(), "link")
    for schedule in ("binary-tree", "binary-swap"):
        yield from checked(over_loopback(), 2, schedule, SIZES, 15, link)


def emulated(*options: object) -> Iterator[Json]:
    # Copying is the processor's rate, which a slow link hides.
    link = trial(on_emulated_nodes(2), "link")
    link["copying"] = trial(over_loopback(), "link")["copying"]

    def frames(nodes: int, schedule: str, sizes: tuple[Size, ...], count: int) -> Iterator[Json]:
        return checked([*on_emulated_nodes(nodes), *options], nodes, schedule, sizes, count, link)

    for nodes in (2, 4, 8, 16):
        yield from frames(nodes, "auto", SIZES[:3], 3)
        yield from frames(nodes, "auto", SIZES[3:], 1)
    for nodes in (6, 16):
        for schedule in (*CLASSICS, "binary-tree"):
            yield from frames(nodes, schedule, SIZES[1:2], 3)


def emulated_eager() -> Iterator[Json]:
    """No parcel waits for a handshake, which would queue behind the other side's parcels."""
    return emulated("--mca", "btl_tcp_eager_limit", 2 << 20)


def whole_frames() -> Iterator[Json]:
    """Two ranks, predicted from one."""
    for name, layer in LAYERS.items():
        scene = [*layer, "--device", "cpu", "--threads", 1, "--frames", 7, "--json"]
        told = output_of(BIN / "weft", "plan", *scene, "--ranks", 2, "--ranks-per-node", 2)["frame"]
        split = ["--decomposition", told["decomposition"]]
        found = output_of(*on_this_node(2), BIN / "weft", "bench", *scene, *split)
        yield told | {"scene": name, "measured_ms": found["frame_ms"]}


def schedules() -> Iterator[Json]:
    for ranks in (999_983, 1_000_000, 1 << 20):
        yield {"ranks": ranks, "ms": trial([], "schedules", ranks)}


def gpu_transfers() -> Iterator[Json]:
    for size in SIZES:
        yield {"size": size} | trial([], "transfers", 50, *size)


def classics() -> Iterator[Json]:
    for ranks in (8, 16, 32, 64, 96, 128, 256, 384, 512, 768, 1024):
        for schedule in CLASSICS:
            yield {"ranks": ranks} | plan(ranks, schedule, (1024, 1024), "--engine", "simgrid")


def networks() -> Iterator[Json]:
    for ranks in (4**power for power in range(1, 11)):
        for network in ("fat-tree", "torus", "dragonfly"):
            yield {"ranks": ranks, "network": network} | plan(
                ranks, "auto", SIZES[-1], "--network", network
            )


PARTS: dict[str, Callable[[], Iterator[Json]]] = {
    part.__name__: part
    for part in (
        *(shared_memory, loopback, emulated, emulated_eager, whole_frames, schedules),
        *(gpu_transfers, classics, networks),
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Parts: {' '.join(PARTS)}")
    parser.add_argument("parts", nargs="*", help="default: all but gpu_transfers")
    parser.add_argument("--output", type=Path, default=BIN.parent / "scaling")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    options.output.mkdir(parents=True, exist_ok=True)
    for name in options.parts or [name for name in PARTS if name != "gpu_transfers"]:
        results = []
        for result in PARTS[name]():
            print(name, json.dumps(result), flush=True)
            results.append(result)
        (options.output / f"{name}.json").write_text(json.dumps(results, indent=1))
    scaling_plots.draw(options.output)


if __name__ == "__main__":
    main()
