"""What the operators beyond plain colour and depth take."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import PixelType, array_at
from ._native import Error
from ._types import Array

FRAGMENT = np.dtype(
    [("depth", np.float32), ("color", np.uint16, (4,)), ("first", np.int32), ("next", np.int32)]
)


def fragments(
    depth: ArrayLike, color: ArrayLike, first: ArrayLike = -1, next: ArrayLike = -1
) -> NDArray[np.void]:
    """One FRAGMENT for each depth. `color` is premultiplied, with 65535 for 1.

    A stretch of a ray has the numbers of its `first` sample and of the `next` one after it.
    """
    made = np.empty(np.shape(depth), FRAGMENT)
    made["depth"], made["color"], made["first"], made["next"] = depth, color, first, next
    return made


class DeepImage(NamedTuple):
    """Pixel `i`, row by row, has `fragments[starts[i] : starts[i + 1]]`, in any order."""

    starts: Array
    fragments: Array


class CustomOperator:
    """A caller's own way to merge its own pixels.

    `merge(front, back)` takes two arrays of pixels and returns a third. It must be associative,
    and may be called from any thread. `empty` is the pixel that leaves any other as it is; its
    dtype and shape are those of all pixels.
    """

    def __init__(
        self, merge: Callable[[NDArray[Any], NDArray[Any]], ArrayLike], empty: ArrayLike
    ) -> None:
        self.merge = merge
        self.empty = np.array(empty)
        self._pixel = PixelType(self.empty.dtype, self.empty.shape)

    def _for_native(self) -> tuple[bytes, Callable[[int, int, int, int], None]]:
        if self.empty.dtype.hasobject or not callable(self.merge):
            raise Error("a CustomOperator takes a function, and a pixel without Python objects")
        return self.empty.tobytes(), self._merge_at

    def _merge_at(self, front: int, back: int, result: int, count: int) -> None:
        def pixels(address: int) -> Array:
            return array_at(address, 1, count, self._pixel)[0]

        # Copies, since the function may change or keep what it is given.
        merged = np.asarray(self.merge(pixels(front).copy(), pixels(back).copy()))
        if merged.shape != (count, *self._pixel.shape):
            raise Error(f"merging {count} pixels gave an array of shape {merged.shape}")
        pixels(result)[...] = merged
