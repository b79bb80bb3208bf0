"""The comparisons of what `weft serve` sends, and their goals. bench/stream does the measuring."""

import json
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from cases import Bench, Rows
from report import LIMIT, Row
from weft_program import Json, run
from workloads import UnavailableError

SURFACE: Json = {"layers": [{"type": "isosurface"}]}
SLICE: Json = {"layers": [{"type": "slice"}]}
VOLUME: Json = {"layers": [{"type": "volume"}]}


def present(path: Path) -> str:
    if not path.exists():
        raise UnavailableError(f"{path} not found: give --brain or --motorbike")
    return str(path.resolve())


def head(bench: Bench) -> str:
    """It lies with the motorbike in the reference data."""
    return present(bench.motorbike.parent.parent / "volumes/headsq.nrrd")


SCENES: dict[str, Callable[[Bench], Json]] = {
    "motorbike": lambda bench: {"data": present(bench.motorbike)},
    "head": lambda bench: {"data": head(bench)} | SURFACE,
    "head-4x": lambda bench: {"data": head(bench), "samples": 4} | SURFACE,
    "brain-surface": lambda bench: {"data": present(bench.brain_file)} | SURFACE,
    "brain-slice": lambda bench: {"data": present(bench.brain_file)} | SLICE,
    "brain-volume": lambda bench: {"data": present(bench.brain_file)} | VOLUME,
    "demo-volume": lambda _: {"data": "demo"} | VOLUME,
}


def measure(subject: str, bench: Bench) -> dict[str, float]:
    program = bench.weft.program.with_name("bench_stream")
    if not program.is_file():
        raise UnavailableError(f"{program} not found: build with -DWEFT_BENCHMARKS=ON")
    if not shutil.which("node"):
        raise UnavailableError("the viewer's decoder needs Node.js")
    size = (640, 360) if bench.quick else (1920, 1080)
    scene: Json = {"version": 1, "size": size, "samples": 1, "annotations": False}
    path = bench.weft.save(bench.name, scene | SCENES[subject](bench))
    figures: dict[str, float] = json.loads(run(program, path, "--frames", 4 * bench.frames))
    return figures


def orbit(subject: str, bench: Bench) -> Rows:
    figures = measure(subject, bench)

    def kb(*names: str) -> float:
        return sum(figures[f"{name}.bytes"] for name in names) / 1000

    def row(what: str, ours: float, against: str, theirs: float, goal: float | None) -> Row:
        return Row(f"{subject}, {what}", ours, against, theirs, goal, "kB")

    yield row("lossless", kb("lossless_alone"), "LZ4 on RGBA", kb("lz4_color"), 2)
    for part in ("lossless", "depth"):
        for source in ("previous", "other_eye"):
            what = f"{part} from {source.replace('_', ' ')}"
            yield row(what, kb(f"{part}_{source}"), "weft without", kb(f"{part}_alone"), None)
    for coder in ("h264", "jpeg"):
        what = f"{coder} + depth, {figures[f'{coder}.psnr']:.1f} dB"
        against = f"JPEG + LZ4, {figures[f'{coder}_peer.psnr']:.1f} dB"
        yield row(what, kb(coder, "depth_previous"), against, kb(f"{coder}_peer", "lz4_depth"), 3)
    for what, figure in (("worst", "error"), ("99.9%", "error_99.9")):
        error = figures[f"depth_previous.{figure}"]
        yield Row(f"{subject}, 5 degree turn, {what}", error, "half a pixel", 0.5, LIMIT, "px")
    for part in ("depth", "lossless"):
        encode, decode = (figures[f"{part}_previous.{step}_ms"] for step in ("encode", "decode"))
        yield Row(f"{subject}, encode {part}", encode, "a frame at 60 Hz", 16, LIMIT)
        yield Row(f"{subject}, decode {part}", decode, "a frame at 60 Hz", 16, None)


CASES: dict[str, Callable[[Bench], Rows]] = {
    f"stream-{subject}": partial(orbit, subject) for subject in SCENES
}
