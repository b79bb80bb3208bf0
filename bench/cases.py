"""The comparisons and their goals."""

import importlib
import math
import multiprocessing
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import workloads
from pictures import psnr, require_same_subject
from report import LIMIT, Row
from weft_program import Json, Weft, isosurface_scene, mesh_scene, run, volume_scene
from workloads import Mesh, Timing, UnavailableError, View, Volume, milliseconds

Rows = Iterator[Row]
MIB = 1 << 20
# A rank's colours and depths, the colours that it receives, and the finished picture.
FRAME_BYTES_PER_PIXEL = 8 + 4 + 8 + 4


def call_peer(module: str, function: str, *arguments: object) -> object:
    try:
        peer = importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise UnavailableError(f"this Python has no {error.name}") from error
    return getattr(peer, function)(*arguments)


def isolated(module: str, function: str, *arguments: object) -> Any:  # noqa: ANN401
    """A fresh process keeps one peer's threads, memory and OpenGL state from the next."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(call_peer, module, function, *arguments).result()


vtk = partial(isolated, "peer_vtk")
ospray = partial(isolated, "peer_ospray")


@dataclass(frozen=True)
class Bench:
    """What one case is run with."""

    name: str
    weft: Weft
    data: Path
    frames: int
    quick: bool
    brain_file: Path
    ospray_prefix: Path
    pvbatch: str
    python: str
    motorbike: Path

    @property
    def device(self) -> str:
        return "cuda" if "gpu" in self.name.split("-") else "cpu"

    def view(self, subject: Volume | Mesh) -> View:
        return View(subject.extent, (640, 360) if self.quick else (1920, 1080))

    def picture(self, side: str) -> Path:
        return self.weft.folder / f"{self.name}.{side}.png"

    def measure(self, scene: Json) -> dict[str, float]:
        self.weft.render(self.name, scene, self.device)
        return self.weft.bench(self.name, scene, self.device, self.frames)

    def check_against(self, side: str, lit: bool = True) -> None:
        require_same_subject(self.picture("weft"), self.picture(side), lit)

    def volume(self, subject: str) -> Volume:
        if subject == "brain":
            return workloads.brain(self.data, self.brain_file)
        return workloads.fog(self.data, 512 if self.device == "cuda" else 256)

    def gyroid_mesh(self, side: int) -> Mesh:
        volume, path = workloads.fog(self.data, side), self.data / f"gyroid-{side}.ply"
        if not path.exists():
            vtk("write_zero_surface", volume, path)
        return Mesh(path, volume.extent)


def volume_frames(subject: str, shade: bool, bench: Bench) -> Rows:
    volume = replace(bench.volume(subject), shade=shade)
    view = bench.view(volume)
    row = partial(Row, bench.name, bench.measure(volume_scene(volume, view))["frame_ms"])
    drawing = (volume, view, bench.frames)
    if bench.device == "cuda":
        caster = vtk("gpu_caster", *drawing, bench.picture("vtk"), True)
        bench.check_against("vtk", shade)
        yield row("VTK GPU caster", caster.frame, 2)
        return
    caster = vtk("cpu_caster", *drawing, bench.picture("vtk"))
    bench.check_against("vtk", shade)
    yield row("VTK fixed point", caster.frame, 3 if shade else None)
    if not shade:
        traced = ospray("volume_frames", bench.ospray_prefix, *drawing, bench.picture("ospray"))
        bench.check_against("ospray", shade)
        yield row("OSPRay", traced.frame, 4)


def triangles_against_ospray(side: int, processes: int, bench: Bench) -> Rows:
    """A process has only one first frame, so the figures are medians over `processes`."""
    mesh = bench.gyroid_mesh(side)
    view = bench.view(mesh)
    scene = mesh_scene(mesh, view)
    drawing = (bench.ospray_prefix, mesh, view, bench.frames, bench.picture("ospray"))

    def median_of(measure: Callable[[], Timing]) -> Timing:
        runs = [measure() for _ in range(min(processes, bench.frames))]
        return Timing(median(t.first for t in runs), median(t.frame for t in runs))

    def measure_weft() -> Timing:
        times = bench.weft.bench(bench.name, scene, bench.device, bench.frames)
        return Timing(times["extract_ms"] + times["first_frame_ms"], times["frame_ms"])

    # OSPRay gets the better of its two builders for each figure.
    theirs = [median_of(partial(ospray, "mesh_frames", *drawing, fast)) for fast in (True, False)]
    ours = median_of(measure_weft)
    bench.weft.render(bench.name, scene, bench.device)
    bench.check_against("ospray")
    yield Row(bench.name, ours.frame, "OSPRay", min(timing.frame for timing in theirs), 2)
    their_first = min(timing.first for timing in theirs)
    yield Row(f"{bench.name}, first frame", ours.first, "OSPRay build + frame", their_first, 10)


def triangles_against_opengl(bench: Bench) -> Rows:
    on_gpu = bench.device == "cuda"
    mesh = bench.gyroid_mesh(512) if on_gpu else workloads.cube(bench.data)
    view = bench.view(mesh)
    theirs = vtk("opengl_mesh", mesh, view, bench.frames, bench.picture("vtk"), on_gpu).frame
    ours = bench.measure(mesh_scene(mesh, view))["frame_ms"]
    bench.check_against("vtk")
    peer, goal = ("VTK OpenGL", 10) if on_gpu else ("VTK on llvmpipe", 1)
    yield Row(bench.name, ours, peer, theirs, goal)


def triangle_rate(bench: Bench) -> Rows:
    volume = workloads.fog(bench.data, 896)
    ours = bench.measure(isosurface_scene(volume, bench.view(volume)))
    rate = ours["triangles"] / ours["frame_ms"] / 1e6
    yield Row(bench.name, rate, "at least", 100, LIMIT, "G/s", more_is_better=True)


def isosurface(bench: Bench) -> Rows:
    volume = bench.volume("fog")
    scene = isosurface_scene(volume, bench.view(volume))
    theirs, triangles = vtk("flying_edges", volume, bench.frames)
    bench.weft.render(bench.name, scene, bench.device)
    # A process each, so that every time is that of a first isovalue.
    runs = [bench.weft.bench(bench.name, scene, bench.device, 1) for _ in range(bench.frames)]
    if not math.isclose(runs[0]["triangles"], triangles, rel_tol=0.01):
        raise RuntimeError(f"weft made {runs[0]['triangles']} triangles, VTK {triangles}")
    ours = median(results["extract_ms"] for results in runs)
    yield Row(bench.name, ours, "VTK flying edges", theirs, 20 if bench.device == "cuda" else 2)
    if bench.device == "cuda":
        yield Row(bench.name, ours, "at most", 2, LIMIT)


@contextmanager
def x_display() -> Iterator[list[str]]:
    """Most builds of ParaView 5 need X. Yields the words to put before the command."""
    if "DISPLAY" in os.environ or not shutil.which("Xvfb"):
        yield []
        return
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield ["env", f"DISPLAY=:{server.stdout.readline().strip()}"]
        finally:
            server.terminate()


def command_to_png(subject: str, bench: Bench) -> Rows:
    if not shutil.which(bench.pvbatch):
        raise UnavailableError(f"{bench.pvbatch} not found: give --pvbatch")
    small = (
        bench.gyroid_mesh(64)
        if subject == "mesh"
        else workloads.brain(bench.data, bench.brain_file, 4)
    )

    def median_time(*command: object) -> float:
        return median(milliseconds(run, *command) for _ in range(min(bench.frames, 3)))

    script = Path(__file__).with_name("peer_paraview.py")
    pvbatch = (bench.pvbatch, "--force-offscreen-rendering", "--disable-registry", script)
    with x_display() as prefix:
        theirs = median_time(*prefix, *pvbatch, small.path, bench.picture("paraview"))
    ours = median_time(bench.weft.program, "render", small.path, "-o", bench.picture("weft"))
    yield Row(bench.name, ours, "pvbatch", theirs, 10)


def memory(bench: Bench) -> Rows:
    volume = replace(workloads.fog(bench.data, 512 if bench.quick else 768), shade=True)
    view = bench.view(volume)
    frame_bytes = FRAME_BYTES_PER_PIXEL * math.prod(view.size)
    for ranks in (1, 4):
        peak = bench.weft.peak_bytes(bench.name, volume_scene(volume, view), ranks)
        limit = 1.3 * volume.bytes / ranks + frame_bytes
        what = f"{bench.name}, {volume.bytes // MIB} MiB on {ranks}"
        yield Row(what, peak / MIB, "1.3 x share + frames", limit / MIB, LIMIT, "MiB")


def accuracy(bench: Bench) -> Rows:
    volumes = {
        "brain": bench.volume("brain"),
        "fog": workloads.fog(bench.data, 128),
        "shells": workloads.shells(bench.data),
    }
    for subject, data in volumes.items():
        for step, projection in ((1.0, "perspective"), (0.4, "perspective"), (0.7, "orthographic")):
            volume = replace(data, step=step)
            view = View(volume.extent, (400, 400), projection == "orthographic")
            name = f"{bench.name}-{subject}-{step}"
            theirs = bench.weft.folder / f"{name}.vtk.png"
            vtk("gpu_caster", volume, view, 0, theirs, False)
            decibels = psnr(bench.weft.render(name, volume_scene(volume, view), "cpu"), theirs)
            what = f"PSNR, {subject}, step {step}, {projection}"
            yield Row(what, decibels, "at least", 40, LIMIT, "dB", more_is_better=True)


CASES: dict[str, Callable[[Bench], Rows]] = {
    "brain": partial(volume_frames, "brain", False),
    "fog": partial(volume_frames, "fog", False),
    "brain-shaded": partial(volume_frames, "brain", True),
    "fog-shaded": partial(volume_frames, "fog", True),
    "mesh-1M": partial(triangles_against_ospray, 192, 3),
    "mesh-2.5M": partial(triangles_against_ospray, 256, 3),
    "mesh-20M": partial(triangles_against_ospray, 512, 1),
    "large-triangles": triangles_against_opengl,
    "isosurface": isosurface,
    "command-volume": partial(command_to_png, "volume"),
    "command-mesh": partial(command_to_png, "mesh"),
    "memory": memory,
    "accuracy": accuracy,
    "gpu-brain": partial(volume_frames, "brain", False),
    "gpu-fog": partial(volume_frames, "fog", False),
    "gpu-brain-shaded": partial(volume_frames, "brain", True),
    "gpu-fog-shaded": partial(volume_frames, "fog", True),
    "gpu-mesh-20M": triangles_against_opengl,
    "gpu-mesh-100M": triangle_rate,
    "gpu-isosurface": isosurface,
}
