"""Checks blocks of arrays, and describes them as `weft/blocks.h` has it."""

from collections.abc import Mapping
from typing import Any, TypeAlias, get_args

import numpy as np

from . import _native
from ._arrays import View
from ._blocks import Cells, CellShape, Data, Fields, Grid, Sites
from ._dlpack import wait_for_gpu
from ._native import UsageError
from ._types import Array, Completeness

_Described: TypeAlias = dict[str, Any]
_Parts: TypeAlias = tuple[str, _Described, _Described]  # kind, the whole, the block

_SCALARS = ("u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8")
_SHAPES = dict(zip(get_args(CellShape), (1, 3, 4, 5, 7, 9, 10, 11, 12, 13, 14, 42), strict=True))
_SHAPE_OF_ROWS = {1: "vertex", 2: "line", 3: "triangle", 5: "pyramid", 6: "wedge", 8: "hexahedron"}


def is_data(value: object) -> bool:
    """Whether a scene's "data" is arrays, and not a path or a file's keys."""
    if isinstance(value, list | tuple):
        return all(isinstance(block, Grid | Cells | Sites) for block in value)
    protocols = ("__array__", "__array_interface__", "__cuda_array_interface__", "__dlpack__")
    return isinstance(value, Grid | Cells | Sites) or (
        not isinstance(value, str) and any(hasattr(value, name) for name in protocols)
    )


def lend(session: "_native.Session", name: str, data: Data, deforms: bool) -> list[View]:
    """Returns what must stay alive until the data is released. `deforms` is as in `HeldCells`."""
    if not is_data(data):
        raise UsageError(f"data must be an array, a Grid, Cells, Sites or a list of those: {name}")
    blocks = data if isinstance(data, list | tuple) else [data]
    views: list[View] = []
    parts = [_Reader(views).block(block) for block in blocks]
    if not parts:
        session.release(name)
        return views
    kind, whole, _ = parts[0]
    if any(other[:2] != (kind, whole) for other in parts):
        raise UsageError("blocks must agree in their kind, origin, spacing, whole and mesh_version")
    if any(view.on_gpu for view in views):
        wait_for_gpu()
    session.hold(name, kind, {**whole, "deforms": deforms}, [block for _, _, block in parts])
    return views


def _named(fields: Fields, default: str) -> Mapping[str, Array]:
    return {} if fields is None else fields if isinstance(fields, Mapping) else {default: fields}


def _repeated(value: Any, count: int) -> list[Any]:  # noqa: ANN401
    return [value] * count if np.ndim(value) == 0 else list(value)


def _triple(values: Any, filler: float) -> list[Any]:  # noqa: ANN401
    """An image may leave z out."""
    return [*values, filler] if len(values) == 2 else list(values)


class _Reader:
    """Of one block. `axes` names the indices of its arrays; a list has only x."""

    def __init__(self, views: list[View]) -> None:
        self.views = views
        self.axes = "x"

    def block(self, block: object) -> _Parts:
        if isinstance(block, Cells):
            return self.cells(block)
        if isinstance(block, Sites):
            return self.sites(block)
        return self.grid(block if isinstance(block, Grid) else Grid(block))

    def view(self, name: str, array: Array | View) -> View:
        if isinstance(array, View):
            return array
        is_masked = isinstance(array, np.ma.MaskedArray)
        if is_masked and np.ma.is_masked(array):
            array = np.ma.filled(array.astype(np.promote_types(array.dtype, np.float32)), np.nan)
        view = View(name, array, any_stream=True)
        view.as_numbers()
        view.is_copy |= is_masked
        self.views.append(view)
        return view

    def along(self, view: View, axes: str, values: tuple[int, ...], absent: int) -> list[int]:
        """Its shape or strides in the order x, y, z, component."""
        if len(view.shape) < len(axes):
            axes = axes.replace("c", "")
        elif len(view.shape) > len(axes) and "c" not in axes:
            axes += "c"
        if len(view.shape) != len(axes):
            raise UsageError(f"{view}, which does not fit the indices {axes!r}")
        return [values[axes.index(axis)] if axis in axes else absent for axis in "xyzc"]

    def array(
        self, name: str, array: Array, extent: list[int], axes: str | None = None
    ) -> tuple[int, int, int, list[int], int, bool]:
        view, axes = self.view(name, array), axes or self.axes
        *found, components = self.along(view, axes, view.shape, 1)
        if found != extent:
            wanted = tuple(extent["xyz".index(axis)] for axis in axes if axis != "c")
            raise UsageError(f"{view}, but must have {wanted} elements")
        size = view.dtype.itemsize
        # 0 would mean "without gaps", and is left only on axes of one.
        *strides, between = (step or size for step in self.along(view, axes, view.strides, size))
        scalar = _SCALARS.index(view.dtype.str[1:].replace("b", "u"))
        return view.address, scalar, components, strides, between, view.on_gpu

    def values(
        self, block: Grid | Cells | Sites, points: list[int], cells: list[int]
    ) -> _Described:
        known = get_args(Completeness)
        if block.completeness not in known:
            raise UsageError(f"completeness must be one of {', '.join(known)}")
        groups = [(_named(block.fields, "values"), points, False)]
        ghosts = [("ghost_points", block.ghost_points, points)]
        if not isinstance(block, Sites):
            groups.append((_named(block.cell_fields, "cell_values"), cells, True))
            ghosts.append(("ghost_cells", block.ghost_cells, cells))
        return {
            "completeness": 1 + known.index(block.completeness),
            "fields": [
                (name, self.array(f"the field {name}", array, extent), on_cells)
                for fields, extent, on_cells in groups
                for name, array in fields.items()
            ],
            **{key: self.array(key, flags, n) for key, flags, n in ghosts if flags is not None},
        }

    def points_of(self, grid: Grid) -> list[int]:
        """Also settles the axes."""
        lines = grid.coordinates if isinstance(grid.coordinates, tuple) else ()
        samples = [(array, 0) for array in _named(grid.fields, "").values()]
        samples += [(array, 1) for array in _named(grid.cell_fields, "").values()]
        if not samples:
            raise UsageError("a Grid needs a field")
        array, more = samples[0]
        view = View("the first field", array, any_stream=True)
        is_flat = len(view.shape) == 2 or len(lines) == 2
        self.axes = axes = grid.axes or ("yx" if is_flat else "zyx")
        if "".join(sorted(axes.replace("c", "", 1))) not in ("xy", "xz", "yz", "xyz"):
            raise UsageError(f"axes must name each of x, y and z once, as 'zyx' does, not {axes!r}")
        counts = self.along(view, axes, view.shape, 1)
        return [counts[i] + (more if axis in axes else 0) for i, axis in enumerate("xyz")]

    def grid(self, grid: Grid) -> _Parts:
        points = self.points_of(grid)
        block = self.values(grid, points, [max(count - 1, 1) for count in points])
        block["points"] = points
        layers = zip(_repeated(grid.ghost_layers, 6), "xxyyzz", strict=True)
        block["ghost_layers"] = [count if axis in self.axes else 0 for count, axis in layers]
        if isinstance(grid.coordinates, tuple):
            names = sorted(self.axes.replace("c", ""))
            if len(grid.coordinates) != len(names):
                raise UsageError(f"coordinates must be a tuple of {', '.join(names)}")
            if any(getattr(line, "ndim", 1) > 1 for line in grid.coordinates):
                raise UsageError(
                    "a tuple of coordinates has a list of numbers for each axis\n"
                    "  Give every point's position as np.stack((x, y, z), -1)."
                )
            for name, line in zip(names, grid.coordinates, strict=True):
                block[name] = self.array(name, line, [points["xyz".index(name)], 1, 1], "x")
        elif grid.coordinates is not None:
            block["coordinates"] = self.array("coordinates", grid.coordinates, points)
        if grid.coordinates is not None:
            return "cells", {}, block

        if (grid.first is None) != (grid.whole is None):
            raise UsageError("a block of a Grid needs both first and whole")
        ghosts = block["ghost_layers"]
        if grid.first is None or grid.whole is None:
            block["first"] = [-low for low in ghosts[::2]]
            whole = [count - sum(ghosts[2 * i : 2 * i + 2]) for i, count in enumerate(points)]
        else:
            block["first"], whole = _triple(grid.first, 0), _triple(grid.whole, 1)
        origin, spacing = _triple(grid.origin, 0), _triple(_repeated(grid.spacing, 3), 1)
        return "grid", {"points": whole, "origin": origin, "spacing": spacing}, block

    def rows(self, name: str, array: Array, widths: tuple[int, ...]) -> tuple[View, list[int]]:
        view = self.view(name, array)
        if len(view.shape) != 2 or view.shape[1] not in widths:
            raise UsageError(f"{view}, but must have the shape (n, 3)")
        return view, [view.shape[0], 1, 1]

    def cells(self, cells: Cells) -> _Parts:
        coordinates, points = self.rows("points", cells.points, (2, 3))
        block: _Described = {
            "coordinates": self.array("points", coordinates, points),
            "point_count": points[0],
        }
        count = points if cells.corners is None else self.corners(cells, block)
        block |= self.values(cells, points, count)
        return "cells", {"mesh_version": cells.mesh_version}, block

    def corners(self, cells: Cells, block: _Described) -> list[int]:
        corners, shape = self.view("corners", cells.corners), cells.shape
        if len(corners.shape) != (2 if cells.starts is None else 1):
            raise UsageError(f"{corners}, but must have a row for each cell, or else `starts`")
        count = length = corners.shape[0]
        block["corners"] = self.array("corners", corners, [length, 1, 1])
        if cells.starts is not None:
            starts = self.view("starts", cells.starts)
            if len(starts.shape) != 1 or starts.shape[0] == 0:
                raise UsageError(
                    f"{starts}, but must list each cell's start and the last one's end"
                )
            count = starts.shape[0] - 1
            block["starts"] = self.array("starts", starts, [count + 1, 1, 1])
            block["corner_count"] = length
        elif shape is None:
            shape = _SHAPE_OF_ROWS.get(corners.shape[1])
        if shape is None or (isinstance(shape, str) and shape not in _SHAPES):
            raise UsageError(f"these cells need a shape, one of: {', '.join(_SHAPES)}")
        if isinstance(shape, str):
            block["shape"] = _SHAPES[shape]
        else:
            block["shapes"] = self.array("shape", shape, [count, 1, 1])
        block["cell_count"] = count
        return [count, 1, 1]

    def sites(self, sites: Sites) -> _Parts:
        view, count = self.rows("sites", sites.sites, (3,))
        block = self.values(sites, count, count)
        block |= {"sites": self.array("sites", view, count), "count": count[0]}
        place = {"origin": list(sites.origin), "spacing": sites.spacing}
        return "sites", {**place, "mesh_version": sites.mesh_version}, block
