"""Usage: python time_calls.py BENCH_CALLS.so SCENE FRAMES

Times weft.render and the same call from C++ in turn, at 1920x1080 with the camera turning, and
prints the median milliseconds of each. SCENE is slice, isosurface, volume or array.
"""

import ctypes
import json
import statistics
import sys
import time
from typing import Any

import numpy as np

import weft

SIDE = 100
WARM_UP_FRAMES = 3


def main() -> None:
    library, name, frames = sys.argv[1:]
    in_cpp = ctypes.CDLL(library).time_render
    in_cpp.argtypes = ctypes.c_char_p, ctypes.c_void_p, ctypes.c_int64
    in_cpp.restype = ctypes.c_double
    is_array = name == "array"
    cube = np.sin(np.indices((SIDE,) * 3, np.float32) / 8).sum(0)
    scene: dict[str, Any] = {"samples": 1, "layers": [{"type": "isosurface" if is_array else name}]}

    python, cpp = [], []
    for frame in range(WARM_UP_FRAMES + int(frames)):
        scene["camera"] = {"view": "iso", "azimuth": 7 * frame}
        text = json.dumps({**scene, "data": "held:cube" if is_array else "demo:128"}).encode()
        cpp.append(in_cpp(text, cube.ctypes.data if is_array else None, SIDE))
        start = time.perf_counter()
        picture = weft.render(scene, data=cube if is_array else "demo:128", device="cpu")
        python.append(1000 * (time.perf_counter() - start))
    assert picture is not None
    print(*(statistics.median(times[WARM_UP_FRAMES:]) for times in (python, cpp)))


if __name__ == "__main__":
    main()
