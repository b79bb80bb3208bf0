"""A generated OpenFOAM case: a unit cube of distorted hexahedra."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from workloads import Array

# Through no point of the mesh, and along no axis.
SLICE_ORIGIN = (0.503, 0.491, 0.507)
SLICE_NORMAL = (0.2, 1.0, 0.3)


@dataclass(frozen=True)
class Writer:
    folder: Path
    binary: bool

    def file(self, name: str, kind: str, *parts: str | Array) -> None:
        """Arrays become lists. Those of four columns are faces."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        encoding = "binary" if self.binary else "ascii"
        with path.open("wb") as file:
            file.write(
                f"FoamFile\n{{\n    version 2.0;\n    format {encoding};\n"
                f"    class {kind};\n    object {path.name};\n}}\n".encode()
            )
            for part in parts:
                if isinstance(part, str):
                    file.write(part.encode())
                    continue
                file.write(f"\n{len(part)}\n(".encode())
                if self.binary:
                    part.astype("<f8" if part.dtype.kind == "f" else "<i4").tofile(file)
                else:
                    plain = "%.6g" if part.dtype.kind == "f" else "%d"
                    rows = {(3,): "(%.6g %.6g %.6g)", (4,): "4(%d %d %d %d)"}
                    np.savetxt(file, part, rows.get(part.shape[1:], plain))
                file.write(b")\n")

    def field(self, name: str, place: str, values: Array) -> None:
        element = "vector" if values.ndim == 2 else "scalar"
        condition = "zeroGradient" if place == "vol" else "calculated"
        self.file(
            f"1/{name}",
            f"{place}{element.title()}Field",
            f"dimensions [0 0 0 0 0 0 0];\ninternalField nonuniform List<{element}>",
            values,
            f";\nboundaryField {{ walls {{ type {condition}; }} }}\n",
        )


def lattice(places: Array) -> Array:
    """Rows of x, y and z, with x running fastest."""
    return np.stack(np.meshgrid(places, places, places, indexing="ij")[::-1], -1).reshape(-1, 3)


def gyroid_at(places: Array) -> Array:
    angles = 4 * math.pi * places + 0.1
    values: Array = (np.sin(angles) * np.cos(np.roll(angles, -1, 1))).sum(1)
    return values


def write_faces(writer: Writer, side: int) -> None:
    cells = lattice(np.arange(side, dtype=np.int32))
    point_steps = np.array([1, side + 1, (side + 1) ** 2], np.int32)
    corners = cells @ point_steps
    # For each axis, the face at a cell's low end, with its normal along the axis.
    u, v = np.roll(point_steps, -1), np.roll(point_steps, -2)
    quads = np.stack([0 * u, u, u + v, v], 1)

    owners, axes = np.nonzero(cells < side - 1)
    neighbours = owners + np.array([1, side, side**2])[axes]
    far, far_axes = np.nonzero(cells == side - 1)
    near, near_axes = np.nonzero(cells == 0)
    high = quads + point_steps[:, None]
    faces = np.vstack(
        [
            corners[owners, None] + high[axes],
            corners[far, None] + high[far_axes],
            corners[near, None] + quads[near_axes, ::-1],
        ]
    )
    mesh = "constant/polyMesh"
    if writer.binary:
        writer.file(
            f"{mesh}/faces", "faceCompactList", 4 * np.arange(len(faces) + 1), faces.ravel()
        )
    else:
        writer.file(f"{mesh}/faces", "faceList", faces)
    writer.file(f"{mesh}/owner", "labelList", np.concatenate([owners, far, near]))
    writer.file(f"{mesh}/neighbour", "labelList", neighbours)
    walls = f"nFaces {len(far) + len(near)}; startFace {len(owners)};"
    writer.file(f"{mesh}/boundary", "polyBoundaryMesh", f"1 ( walls {{ type wall; {walls} }} )\n")


def cube_case(folder: Path, side: int, binary: bool = True) -> Path:
    """Returns its .foam file. p and U are on the cells, and T, which is like p, on the points."""
    writer = Writer(folder / f"cube-{side}-{'binary' if binary else 'text'}", binary)
    marker = writer.folder / "case.foam"
    if marker.exists():
        return marker
    write_faces(writer, side)
    points = lattice(np.linspace(0, 1, side + 1))
    writer.field("T", "point", gyroid_at(points))
    bulge = np.sin(math.pi * points).prod(1, keepdims=True)
    moved = points + 0.05 * bulge * np.sin(2 * math.pi * np.roll(points, 1, 1))
    writer.file("constant/polyMesh/points", "vectorField", moved)
    centres = lattice((np.arange(side) + 0.5) / side)
    writer.field("p", "vol", gyroid_at(centres))
    writer.field("U", "vol", np.sin(4 * math.pi * np.roll(centres, 1, 1)))
    writer.file("system/controlDict", "dictionary")
    marker.touch()
    return marker
