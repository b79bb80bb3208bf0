"""Arrays on a CUDA device that offer only DLPack, and waiting for the device."""

import ctypes
import functools
from typing import Any

import numpy as np

from ._native import UsageError

_HOST_DEVICES = (1, 3)  # kDLCPU, kDLCUDAHost
_CUDA_DEVICES = (2, 13)  # kDLCUDA, kDLCUDAManaged
_KINDS = {0: "i", 1: "u", 2: "f", 6: "b"}
_DEFAULT_STREAM = 1


class _Tensor(ctypes.Structure):
    """DLTensor, with which a DLManagedTensor begins."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _CudaTensor:
    """The capsule is never consumed, so it frees the tensor when it goes."""

    def __init__(self, name: str, capsule: object) -> None:
        self._capsule = capsule
        tensor = _Tensor.from_address(_capsule_pointer(capsule, b"dltensor"))
        if tensor.code not in _KINDS or tensor.lanes != 1:
            raise UsageError(f"{name} must hold integers or IEEE floats")
        dtype = np.dtype(f"{_KINDS[tensor.code]}{tensor.bits // 8}")
        steps = tensor.strides[: tensor.ndim] if tensor.strides else []
        self.__cuda_array_interface__ = {
            "version": 3,
            "data": ((tensor.data or 0) + tensor.byte_offset, False),
            "shape": tuple(tensor.shape[: tensor.ndim]),
            "strides": tuple(step * dtype.itemsize for step in steps),
            "typestr": dtype.str,
        }


def with_array_interface(name: str, array: Any) -> Any:  # noqa: ANN401
    """The same memory, as something that numpy takes or with `__cuda_array_interface__`."""
    if isinstance(array, np.ndarray) or not hasattr(array, "__dlpack_device__"):
        return array
    if hasattr(array, "__cuda_array_interface__"):
        return array
    device, _ = array.__dlpack_device__()
    if device in _CUDA_DEVICES:
        return _CudaTensor(name, array.__dlpack__(stream=_DEFAULT_STREAM))
    if device not in _HOST_DEVICES:
        raise UsageError(f"{name} is on a device other than the host or a CUDA GPU")
    return array if hasattr(array, "__array__") else np.from_dlpack(array)


@functools.cache
def _driver() -> ctypes.CDLL | None:
    try:
        return ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None


def wait_for_gpu() -> None:
    """Until all streams of this thread's CUDA context, if it has one, have done their work."""
    if driver := _driver():
        driver.cuCtxSynchronize()
