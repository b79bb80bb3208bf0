"""Checks a caller's arrays and keywords, and starts a frame with them."""

import itertools
import operator
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from . import _native
from ._arrays import DEPTH, FORMATS, PixelType, View
from ._native import Error
from ._operators import FRAGMENT, CustomOperator, DeepImage
from ._results import ResultForm
from ._types import Array, Rect

NO_ARRAY = (0, 0, 0)
NO_LIST = (0, 0)


def integers(name: str, values: Iterable[Any], count: int) -> tuple[int, ...]:
    try:
        found = tuple(map(operator.index, values))
    except TypeError:
        found = ()
    if len(found) != count or min(found) < -(2**31) or max(found) >= 2**31:
        raise Error(f"{name} must be {count} 32-bit integers, not {values!r}")
    return found


def one_rank(name: str, rank: object) -> int:
    if not isinstance(rank, int | np.integer) or not 0 <= rank < 2**31:
        raise Error(f"{name} must be a rank, not {rank!r}")
    return int(rank)


def checked_tile(area: Rect, owner: int) -> tuple[tuple[int, ...], int]:
    return integers("a tile", area, 4), one_rank("a tile's owner", owner)


def pixel_type(format: str | CustomOperator) -> PixelType:
    if isinstance(format, CustomOperator):
        return format._pixel
    if format not in FORMATS:
        raise Error(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
    return FORMATS[format]


def format_of(color: View | None) -> str:
    if color is None:
        return "rgba8"
    for name, pixel in FORMATS.items():
        if color.holds(pixel):
            return name
    raise Error(f"{color}, but must be one of {', '.join(map(str, FORMATS.values()))}")


def usual_merge(color: object, depth: object, order: object) -> str:
    if isinstance(color, DeepImage):
        return "deep"
    if depth is None and order is not None:
        return "over"
    if depth is None and color is not None:
        raise Error("color needs a depth, or an order of the ranks to blend in")
    return "nearest"


def flat_arrays(
    color: View | None, depth: View | None, pixel: PixelType, area: Sequence[int]
) -> tuple[tuple[int, int, int], tuple[int, int, int]]:
    if color is None:
        if depth:
            raise Error("there is a depth but no color")
        return NO_ARRAY, NO_ARRAY
    shape = (area[3] - area[1], area[2] - area[0])
    if color.shape[:2] != shape:
        raise Error(f"{color}, but is to cover {shape[0]} rows of {shape[1]} pixels")
    if depth and (depth.shape != shape or depth.dtype.kind != "f"):
        raise Error(f"{depth}, but must be float32 {shape}")
    return color.for_reading(pixel), depth.for_reading(DEPTH) if depth else NO_ARRAY


def deep_arrays(
    starts: View | None, fragments: View | None
) -> tuple[tuple[int, int], tuple[int, int]]:
    if starts is None:
        return NO_LIST, NO_LIST
    if len(starts.shape) != 1 or starts.dtype.kind not in "iu":
        raise Error(f"{starts}, but must be a list of integers")
    if fragments is None or len(fragments.shape) != 1 or fragments.dtype != FRAGMENT:
        raise Error(f"{fragments or 'fragments is None'}, but must be a list of weft.FRAGMENT")
    if starts.dtype.itemsize > 4 and not starts.on_gpu and np.any(starts.array >> 32):
        raise Error("starts must be from 0 to 2**32 - 1")
    return starts.as_list(np.dtype(np.uint32)), fragments.as_list(FRAGMENT)


def views_of(**arrays: Array | None) -> dict[str, View]:
    return {name: View(name, array) for name, array in arrays.items() if array is not None}


def start_frame(
    native: _native.Compositor,
    rank_count: int,
    color: Array | DeepImage | None,
    depth: Array | None,
    *,
    order: Sequence[int] | None = None,
    merge: str | CustomOperator | None = None,
    size: Sequence[int] | None = None,
    format: str | None = None,
    drawn: Rect | None = None,
    area: Rect | None = None,
    bottom_up: bool = False,
    root: int = 0,
    out: Array | None = None,
    keep_depth: bool = False,
    out_depth: Array | None = None,
    distributed: bool = False,
    tiles: Sequence[tuple[Rect, int]] | None = None,
) -> tuple[int, ResultForm]:
    """Returns the frame's ticket. If it raises, no frame has been started."""
    merge = usual_merge(color, depth, order) if merge is None else merge
    custom = merge if isinstance(merge, CustomOperator) else None
    deep = merge == "deep"
    if color is not None and deep != isinstance(color, DeepImage):
        raise Error('merge="deep" goes with a DeepImage, and no other does')
    if depth is not None and merge != "nearest":
        raise Error('a depth goes only with merge="nearest"')
    if deep and drawn is not None:
        raise Error("a DeepImage takes an area, not drawn")
    if distributed and tiles is not None:
        raise Error("a frame is either distributed or goes to tiles")
    if out_depth is not None and (out is None or not keep_depth):
        raise Error("out_depth goes with out and keep_depth=True")

    if isinstance(color, DeepImage):
        views = views_of(starts=color.starts, fragments=color.fragments)
    else:
        views = views_of(color=color, depth=depth)
    outs = views_of(out=out, out_depth=out_depth)
    places = {view.on_gpu for view in (views | outs).values()}
    if len(places) > 1:
        raise Error("the arrays must be all on the host or all on the GPU")
    on_gpu = True in places

    colors = views.get("color")
    format = format or format_of(None if custom else colors)
    pixel = pixel_type(custom or format)
    if colors and not colors.holds(pixel):
        raise Error(f"{colors}, but must be {pixel}")
    if size is not None:
        size = integers("size", size, 2)
    elif colors and area is None:
        size = colors.shape[1::-1]
    else:
        raise Error("size=(width, height) is needed where no color covers the whole frame")
    covered = None if area is None else integers("area", area, 4)

    into = None
    if out is not None:
        into = (
            outs["out"].for_writing(pixel, size),
            NO_ARRAY if out_depth is None else outs["out_depth"].for_writing(DEPTH, size),
        )
        for view, written in itertools.product(views.values(), outs.values()):
            view.keep_apart_from(written, bottom_up)
    destination = "distributed" if distributed else "root" if tiles is None else "tiles"
    frame = (
        size,
        merge if isinstance(merge, str) else "" if custom else repr(merge),
        format,
        () if order is None else integers("order", order, rank_count),
        custom._for_native() if custom else None,
        bool(keep_depth),
        destination,
        one_rank("root", root),
        () if tiles is None else [checked_tile(where, whose) for where, whose in tiles],
        into,
    )
    borrowed = (frame, views, outs)
    if deep:
        lists = deep_arrays(views.get("starts"), views.get("fragments"))
        ticket = native.start_deep(borrowed, frame, *lists, covered, bool(bottom_up), on_gpu)
    else:
        arrays = flat_arrays(colors, views.get("depth"), pixel, covered or (0, 0, *size))
        bounds = None if drawn is None else integers("drawn", drawn, 4)
        ticket = native.start(borrowed, frame, *arrays, bounds, covered, bool(bottom_up), on_gpu)
    return ticket, ResultForm(pixel, on_gpu, destination == "root", out, out_depth)
