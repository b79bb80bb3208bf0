"""What is drawn, described once for weft and for every peer."""

import gzip
import math
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[Any]
Triple = tuple[float, float, float]

BACKGROUND = (0.0, 0.0, 0.0)
SURFACE_COLOR = (0.9, 0.6, 0.3)
UP = (0.0, 0.0, 1.0)
FOV = 30.0


class UnavailableError(Exception):
    """A peer or a data set is not installed."""


@dataclass(frozen=True)
class View:
    """Looks at a box that starts at `corner`, from so many times its longest side."""

    extent: Triple
    size: tuple[int, int] = (1920, 1080)
    orthographic: bool = False
    corner: Triple = (0, 0, 0)
    sides_away: float = 2.2

    @property
    def look_at(self) -> Triple:
        x, y, z = (low + side / 2 for low, side in zip(self.corner, self.extent, strict=True))
        return (x, y, z)

    @property
    def distance(self) -> float:
        return self.sides_away * max(self.extent)

    @property
    def height(self) -> float:
        return 2 * self.distance * math.tan(math.radians(FOV / 2))

    def position(self, frame: int) -> Triple:
        """Turns as `weft bench` does."""
        azimuth, elevation = math.radians(-62 + 7 * frame), math.radians(18)
        level = self.distance * math.cos(elevation)
        x, y, z = self.look_at
        return (
            x + level * math.cos(azimuth),
            y + level * math.sin(azimuth),
            z + self.distance * math.sin(elevation),
        )


@dataclass(frozen=True)
class Volume:
    """A raw NRRD file and its transfer function. Opacities hold per unit of distance."""

    path: Path
    shape: tuple[int, ...]
    dtype: str
    spacing: Triple
    colors: list[tuple[float, float, float, float]]
    opacities: list[tuple[float, float]]
    step: float = 1.0
    shade: bool = False

    @property
    def extent(self) -> Triple:
        x, y, z = ((n - 1) * gap for n, gap in zip(self.shape[::-1], self.spacing, strict=True))
        return (x, y, z)

    @property
    def bytes(self) -> int:
        return math.prod(self.shape) * np.dtype(self.dtype).itemsize

    def voxels(self) -> Array:
        offset = self.path.stat().st_size - self.bytes
        return np.fromfile(self.path, self.dtype, offset=offset).reshape(self.shape)


PLY_FACE = np.dtype([("corners", "u1"), ("indices", "<i4", 3)])


@dataclass(frozen=True)
class Mesh:
    """A binary PLY file of triangles, with a normal at each point."""

    path: Path
    extent: Triple

    def arrays(self) -> tuple[Array, Array, Array]:
        """Returns points, normals and triangles."""
        with self.path.open("rb") as file:
            header = list(iter(file.readline, b"end_header\n"))
            points, faces = (int(line.split()[2]) for line in header if line.startswith(b"element"))
            rows = np.fromfile(file, "<f4", points * 6).reshape(-1, 6)
            triangles = np.fromfile(file, PLY_FACE, faces)["indices"]
        return rows[:, :3].copy(), rows[:, 3:].copy(), triangles.copy()


@dataclass(frozen=True)
class Timing:
    """In milliseconds. The first frame includes all that is built for it."""

    first: float
    frame: float


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


def time_frames(draw: Callable[[int], Array], frames: int, picture: Path) -> Timing:
    """`draw` returns RGBA rows from the bottom up. The first frame is saved."""
    pixels: list[Array] = []
    first = milliseconds(lambda: pixels.append(draw(0)))
    Image.fromarray(pixels[0][::-1, :, :3]).save(picture, compress_level=1)
    later = [milliseconds(draw, frame) for frame in range(1, frames + 1)]
    return Timing(first, statistics.median(later or [first]))


def write_whole(path: Path, header: str, *arrays: Array) -> None:
    """An interrupted run must not leave half a file for the next one to find."""
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        file.write(header.encode())
        for array in arrays:
            array.tofile(file)
    partial.replace(path)


def write_nrrd(path: Path, voxels: Array, spacing: Triple) -> None:
    kind = "float" if voxels.dtype == np.float32 else voxels.dtype.name
    header = (
        f"NRRD0004\ntype: {kind}\ndimension: 3\nsizes: {' '.join(map(str, voxels.shape[::-1]))}\n"
        f"spacings: {' '.join(map(str, spacing))}\nendian: little\nencoding: raw\n\n"
    )
    write_whole(path, header, voxels)


def write_ply(path: Path, points: Array, normals: Array, triangles: Array) -> None:
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
        + "".join(f"property float {name}\n" for name in ("x", "y", "z", "nx", "ny", "nz"))
        + f"element face {len(triangles)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    faces = np.empty(len(triangles), PLY_FACE)
    faces["corners"], faces["indices"] = 3, triangles
    write_whole(path, header, np.hstack([points, normals]).astype("<f4"), faces)


def gyroid(side: int) -> Array:
    """Has a period of 64 voxels, and values from -1.5 to 1.5. The phase keeps zeros off voxels."""
    angle = np.arange(side) * (2 * math.pi / 64) + 0.1
    sin, cos = np.sin(angle).astype(np.float32), np.cos(angle).astype(np.float32)
    voxels: Array = (
        sin[None, None, :] * cos[None, :, None] + sin[None, :, None] * cos[:, None, None]
    )
    voxels += sin[:, None, None] * cos[None, None, :]
    return voxels


def fog(folder: Path, side: int) -> Volume:
    path = folder / f"fog-{side}.nrrd"
    if not path.exists():
        write_nrrd(path, gyroid(side), (1, 1, 1))
    colors = [(-1.5, 0.1, 0.3, 1.0), (0.0, 0.9, 0.9, 0.9), (1.5, 1.0, 0.3, 0.1)]
    return Volume(path, (side,) * 3, "<f4", (1, 1, 1), colors, [(-1.5, 0.001), (1.5, 0.005)])


def shells(folder: Path) -> Volume:
    """Signed 16-bit voxels of unequal spacing, with a transfer function that has a peak."""
    path, spacing = folder / "shells.nrrd", (1.0, 1.5, 2.5)
    voxels = (gyroid(128)[:48, :80] * 1000).astype("<i2")
    write_nrrd(path, voxels, spacing)
    colors = [(-1500.0, 0.2, 0.9, 0.4), (600.0, 1.0, 0.9, 0.5), (1500.0, 0.9, 0.2, 0.6)]
    opacities = [(-1500.0, 0.0), (200.0, 0.0), (800.0, 0.06), (1500.0, 0.01)]
    return Volume(path, voxels.shape, "<i2", spacing, colors, opacities)


def brain(folder: Path, source: Path, every: int = 1) -> Volume:
    """`source` is MRIcron's ch2better.nii.gz, which ends with its 8-bit voxels."""
    if not source.is_file():
        raise UnavailableError(f"{source} not found: install mricron-data, or give --brain")
    shape = (316, 370, 301)
    voxels = np.frombuffer(gzip.decompress(source.read_bytes())[-math.prod(shape) :], np.uint8)
    kept = voxels.reshape(shape)[::every, ::every, ::every]
    path = folder / f"brain-{every}.nrrd"
    if not path.exists():
        write_nrrd(path, kept, (1, 1, 1))
    colors = [(0.0, 0.0, 0.0, 0.0), (52.0, 0.5, 0.2, 0.15), (130.0, 1.0, 0.95, 0.85)]
    return Volume(path, kept.shape, "u1", (1, 1, 1), colors, [(0, 0), (52, 0), (130, 0.15)])


def cube(folder: Path) -> Mesh:
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    sides = [(axis, level) for axis in range(3) for level in (0, 1)]
    points = [np.roll(np.c_[np.full(4, level), square], axis, 1) for axis, level in sides]
    normals = [np.tile(np.roll([2 * level - 1, 0, 0], axis), (4, 1)) for axis, level in sides]
    halves = np.array([[0, 1, 2], [0, 2, 3]])
    triangles = [4 * i + halves[:, :: 1 if level else -1] for i, (_, level) in enumerate(sides)]
    mesh = Mesh(folder / "cube.ply", (1, 1, 1))
    write_ply(mesh.path, np.vstack(points), np.vstack(normals), np.vstack(triangles))
    return mesh
