"""Finished frames."""

from typing import NamedTuple

from . import _native
from ._arrays import DEPTH, PixelType, array_at
from ._types import Array, Rect, Statistics


class Piece(NamedTuple):
    area: Rect
    color: Array
    depth: Array | None


class ResultForm(NamedTuple):
    """How the memory of a finished frame is to be seen."""

    pixel: PixelType
    on_gpu: bool = False
    on_root: bool = True
    out: Array | None = None
    out_depth: Array | None = None


class Composite:
    """A finished frame. Its arrays are the caller's: later frames leave them alone."""

    def __init__(self, finished: _native.Composite, form: ResultForm) -> None:
        self._finished = finished
        self._form = form

    @property
    def pieces(self) -> list[Piece]:
        """What this rank owns: the whole frame on the root, its tiles, or its bands."""
        return [
            Piece(
                area,
                self._array(area, color, color_stride, self._form.pixel),
                self._array(area, depth, depth_stride, DEPTH) if depth else None,
            )
            for area, color, color_stride, depth, depth_stride in self._finished.pieces()
        ]

    @property
    def image(self) -> Array | None:
        """The whole frame on the root, and None elsewhere."""
        root = self._root_piece()
        return root and (root.color if self._form.out is None else self._form.out)

    @property
    def depth(self) -> Array | None:
        """The depths of `image`, if they were kept."""
        root = self._root_piece()
        return root and root.depth

    @property
    def drawn(self) -> Rect:
        """The pixels outside are empty. The same on all ranks."""
        return self._finished.drawn()

    @property
    def statistics(self) -> Statistics:
        return self._finished.statistics()

    def _root_piece(self) -> Piece | None:
        if not self._form.on_root:
            raise _native.Error("a distributed or tiled frame has only pieces")
        pieces = self.pieces
        return pieces[0] if pieces else None

    def _array(self, area: Rect, address: int, row_stride: int, pixel: PixelType) -> Array:
        left, top, right, bottom = area
        return array_at(
            address,
            bottom - top,
            right - left,
            pixel,
            row_stride=row_stride,
            owner=self,
            on_gpu=self._form.on_gpu,
        )
