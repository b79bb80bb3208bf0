"""Arrays on the host or a GPU as addresses and strides, and back."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._dlpack import with_array_interface
from ._native import Error, UsageError
from ._types import Array


class PixelType:
    def __init__(self, dtype: DTypeLike, shape: tuple[int, ...] = ()) -> None:
        self.dtype = np.dtype(dtype)
        self.shape = shape
        self.bytes = self.dtype.itemsize * math.prod(shape)
        self.strides = packed_strides(shape, self.dtype)

    def __str__(self) -> str:
        return f"{self.dtype} ({', '.join(map(str, ('height', 'width', *self.shape)))})"


def packed_strides(shape: tuple[int, ...], dtype: np.dtype[Any]) -> tuple[int, ...]:
    return tuple(dtype.itemsize * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


DEPTH = PixelType(np.float32)
FORMATS = {
    "rgba8": PixelType(np.uint8, (4,)),
    "rgba16": PixelType(np.uint16, (4,)),
    "rgba32f": PixelType(np.float32, (4,)),
    "float32": DEPTH,
}


class View:
    """A caller's array, which this keeps alive."""

    __slots__ = (
        "address",
        "array",
        "dtype",
        "is_copy",
        "name",
        "on_gpu",
        "shape",
        "strides",
        "writable",
    )

    def __init__(self, name: str, array: Array, *, any_stream: bool = False) -> None:
        self.name = name
        self.is_copy = isinstance(array, list | tuple)
        array = with_array_interface(name, array)
        described = getattr(array, "__cuda_array_interface__", None)
        self.on_gpu = described is not None
        if described is None:
            self._look_at_host(np.asarray(array))
        elif not any_stream and described.get("stream") not in (None, 1):
            raise Error(f"{self.name} must be on CUDA's default stream")
        else:
            self._look_at_gpu(array, described)

    def _look_at_host(self, array: np.ndarray[Any, Any]) -> None:
        self.array: Array = array
        self.address: int = array.ctypes.data
        self.dtype: np.dtype[Any] = array.dtype
        self.shape: tuple[int, ...] = array.shape
        self.strides: tuple[int, ...] = array.strides
        self.writable = array.flags.writeable

    def _look_at_gpu(self, array: Array, described: dict[str, Any]) -> None:
        self.array = array
        self.address, read_only = described["data"]
        self.writable = not read_only
        fields = described["typestr"][1] == "V" and described.get("descr")
        self.dtype = np.dtype(fields or described["typestr"])
        self.shape = tuple(described["shape"])
        self.strides = tuple(described.get("strides") or packed_strides(self.shape, self.dtype))

    def __str__(self) -> str:
        return f"{self.name} is {self.dtype} {self.shape}"

    def holds(self, pixel: PixelType) -> bool:
        """In either byte order."""
        return (
            self.shape[2:] == pixel.shape
            and len(self.shape) >= 2
            and (self.dtype == pixel.dtype or self.dtype.newbyteorder() == pixel.dtype)
        )

    def as_it_lies(self, pixel: PixelType) -> tuple[int, int, int] | None:
        """The address, row stride and pixel stride, if the compositor can use it in place."""
        # Numpy makes up the stride of an axis of one; to the compositor, 0 means "without gaps".
        rows = self.strides[0] if self.shape[0] > 1 else self.shape[1] * pixel.bytes
        pixels = self.strides[1] if self.shape[1] > 1 else pixel.bytes
        usable = (
            rows
            and pixels
            and self.dtype == pixel.dtype
            and self.strides[2:] == pixel.strides
            and (self.address | rows | pixels) % self.dtype.alignment == 0
        )
        return (self.address, rows, pixels) if usable else None

    def for_reading(self, pixel: PixelType) -> tuple[int, int, int]:
        if found := self.as_it_lies(pixel):
            return found
        self._convert(pixel.dtype)
        return self.address, 0, 0

    def for_writing(self, pixel: PixelType, size: tuple[int, ...]) -> tuple[int, int, int]:
        shape = (size[1], size[0], *pixel.shape)
        if (self.dtype, self.shape) != (pixel.dtype, shape):
            raise Error(f"{self}, but must be {pixel.dtype} {shape}")
        found = self.as_it_lies(pixel)
        if not (self.writable and found and found[2] == pixel.bytes):
            raise Error(f"{self.name} must be writable and aligned, with no gaps within a row")
        return found

    def as_list(self, dtype: np.dtype[Any]) -> tuple[int, int]:
        """The address and count of a one-dimensional array."""
        if self.dtype != dtype or self.strides != (dtype.itemsize,) or self.address % 4:
            self._convert(dtype)
        return self.address, self.shape[0]

    def as_numbers(self) -> None:
        """For data, which is read in any layout but a broadcast or byte-swapped one."""
        if self.dtype.kind not in "biuf":
            raise UsageError(f"{self}, but must hold real numbers")
        dtype = self.dtype.newbyteorder("=")
        if dtype.kind == "f" and dtype.itemsize not in (4, 8):
            dtype = np.dtype(np.float32 if dtype.itemsize < 4 else np.float64)
        repeats = any(n > 1 and not step for n, step in zip(self.shape, self.strides, strict=True))
        if repeats or dtype != self.dtype:
            self._convert(dtype)

    def keep_apart_from(self, out: "View", flipped: bool) -> None:
        """An input can be read while it is written only if the two match pixel for pixel."""
        place = self.address, self.shape, self.strides
        if self.on_gpu or (place == (out.address, out.shape, out.strides) and not flipped):
            return
        if np.may_share_memory(self.array, out.array):
            self._convert(self.dtype)

    def _convert(self, dtype: np.dtype[Any]) -> None:
        if self.on_gpu:
            raise Error(f"{self.name} is on a GPU, where it is not converted: pass packed {dtype}")
        self.is_copy = True
        with np.errstate(over="ignore"):  # A depth too far for float32 is just as empty.
            self._look_at_host(np.array(self.array, dtype, order="C"))


class DeviceArray:
    """Pixels on a GPU, for `cupy.asarray`, `torch.as_tensor` and the like."""

    def __init__(self, described: dict[str, Any], owner: object) -> None:
        self.__cuda_array_interface__ = described
        self._owner = owner


class _HostMemory:
    __slots__ = ("__array_interface__", "_owner")

    def __init__(self, described: dict[str, Any], owner: object) -> None:
        self.__array_interface__ = described
        self._owner = owner


def array_at(
    address: int,
    rows: int,
    columns: int,
    pixel: PixelType,
    *,
    row_stride: int = 0,
    owner: object = None,
    on_gpu: bool = False,
) -> Array:
    """An array over memory that stays valid as long as `owner` lives."""
    described = {
        "version": 3,
        "data": (address, False),
        "shape": (rows, columns, *pixel.shape),
        "strides": (row_stride or columns * pixel.bytes, pixel.bytes, *pixel.strides),
        "typestr": pixel.dtype.str,
    }
    if on_gpu:
        return DeviceArray(described, owner)
    array = np.asarray(_HostMemory(described, owner))
    return array.view(pixel.dtype) if pixel.dtype.names else array
