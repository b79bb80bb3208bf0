"""Data from arrays. These only note what they are given; `lend` checks it when it is drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, TypeAlias

from ._types import Array, Completeness

Fields: TypeAlias = Mapping[str, Array] | Array | None
"""Arrays by name. A lone array is called "values", or "cell_values"."""

CellShape: TypeAlias = Literal[
    "vertex",
    "line",
    "polyline",
    "triangle",
    "polygon",
    "quad",
    "tetrahedron",
    "voxel",
    "hexahedron",
    "wedge",
    "pyramid",
    "polyhedron",
]


@dataclass(eq=False, repr=False)
class Grid:
    """A structured grid, or one block of it.

    `axes` names the arrays' indices: "zyx" is `values[z, y, x]`, "xyz" is `values[x, y, z]` and
    "yx" an image. Components are one more index at the end, or where `axes` has a "c". Every other
    triple is in the order x, y, z.
    """

    fields: Fields = None
    """Values at the points."""
    _: KW_ONLY
    cell_fields: Fields = None
    """One fewer along each axis."""
    axes: str | None = None
    """By default "zyx", or "yx" for an array with two indices."""
    origin: Sequence[float] = (0, 0, 0)
    spacing: float | Sequence[float] = 1
    coordinates: Array | tuple[Array, ...] | None = None
    """In place of those two: every point's position, or a tuple of the x, y and z of its lines."""
    first: Sequence[int] | None = None
    """Of a block: the whole grid's index of its arrays' first point."""
    whole: Sequence[int] | None = None
    """Of a block: how many points the whole grid has."""
    ghost_layers: int | Sequence[int] = 0
    """Outer layers whose values are not to be used: at low x, high x, low y and so on."""
    ghost_points: Array | None = None
    ghost_cells: Array | None = None
    completeness: Completeness = "full"


@dataclass(eq=False, repr=False)
class Cells:
    """Cells of any shape, a surface or a cloud of points, or one block of them."""

    points: Array
    """Of shape (n, 3), or (n, 2) in a plane."""
    corners: Array | None = None
    """Indices of points in VTK's order: a row for each cell, or with `starts` one long list."""
    fields: Fields = None
    """Values at the points."""
    _: KW_ONLY
    cell_fields: Fields = None
    shape: CellShape | Array | None = None
    """A name, or VTK's number for each cell. It can be left out for rows of other than four."""
    starts: Array | None = None
    """Where each cell starts in `corners`, and where the last ends."""
    ghost_points: Array | None = None
    ghost_cells: Array | None = None
    mesh_version: int | None = None
    """While it stays the same, so do the points, cells and ghosts, which spares a checksum."""
    completeness: Completeness = "full"


@dataclass(eq=False, repr=False)
class Sites:
    """Fluid sites of a sparse lattice, which lie at `origin + spacing * site`."""

    sites: Array
    """Integers from 0, of shape (n, 3)."""
    fields: Fields = None
    _: KW_ONLY
    origin: Sequence[float] = (0, 0, 0)
    spacing: float = 1
    ghost_points: Array | None = None
    mesh_version: int | None = None
    """As for `Cells`."""
    completeness: Completeness = "full"


Block: TypeAlias = Grid | Cells | Sites

Data: TypeAlias = Block | Sequence[Block] | Array
"""This rank's blocks, which may be none. A lone array is a `Grid`."""
