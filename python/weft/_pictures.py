"""Finished pictures."""

import os
from typing import Any, get_args

import numpy as np

from . import _native
from ._native import UsageError
from ._types import Completeness, PathLike

# By the library's numbers, which start with "waiting".
_COMPLETENESS: tuple[Completeness, ...] = ("approximate", *get_args(Completeness))


class Picture(np.ndarray[Any, np.dtype[np.uint8]]):
    """A uint8 array (height, width, 4), from the top row, that a notebook shows as a picture.

    Alpha is straight. Any such array becomes one by `array.view(weft.Picture)`.
    """

    completeness: Completeness = "full"
    """Of the least complete block of its data."""

    def save(self, path: PathLike) -> None:
        """Writes PNG or JPEG, by the extension. The file appears whole or not at all."""
        pixels = self._packed()
        _native.write_picture(pixels.ctypes.data, self.shape[1], len(self), os.fsencode(path))

    def png(self) -> bytes:
        """The contents of a PNG file."""
        pixels = self._packed()
        return _native.png_of(pixels.ctypes.data, self.shape[1], len(self))

    def _repr_png_(self) -> bytes | None:
        return self.png() if _is_picture(self) else None

    def __array_wrap__(self, array: Any, *_: object, **__: object) -> Any:  # noqa: ANN401
        """Sums, comparisons and the like give plain arrays and numbers."""
        if _is_picture(array):
            return array if isinstance(array, Picture) else array.view(Picture)
        return array.view(np.ndarray) if array.ndim else array[()]

    def _packed(self) -> np.ndarray[Any, Any]:
        if not _is_picture(self):
            raise UsageError(
                f"a picture is uint8 (height, width, 4), not {self.dtype} {self.shape}"
            )
        return np.ascontiguousarray(self)


def _is_picture(array: np.ndarray[Any, Any]) -> bool:
    return array.dtype == np.uint8 and array.shape[2:] == (4,) and array.size > 0


def picture_of(pixels: "_native.Pixels", width: int, height: int, completeness: int) -> Picture:
    picture = Picture((height, width, 4), np.uint8, memoryview(pixels))
    picture.completeness = _COMPLETENESS[completeness]
    return picture
