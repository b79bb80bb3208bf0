"""Usage: mpirun python time_python.py FOLDER/CASE FRAMES

Times weft.Compositor.composite on the images that `bench_composite --save FOLDER CASE` wrote, in
the same way, and prints the median in milliseconds.
"""

import statistics
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

try:
    from mpi4py import MPI

    import weft
except ModuleNotFoundError as error:
    sys.exit(f"{error.name} is unavailable: {sys.executable} cannot import it")

Array = NDArray[Any]
SHAPES = {"1080p": (1080, 1920), "4k": (2160, 3840)}
WARM_UP_FRAMES = 3


def load(case: Path, rank: int) -> list[Array]:
    """The colours, then any depths."""
    shape = SHAPES[case.name.partition("-")[0]]
    color, *depths = np.fromfile(f"{case}.{rank}", np.float32).reshape(-1, *shape)
    return [color.view(np.uint8).reshape(*shape, 4), *depths]


def check(picture: Array, images: list[list[Array]]) -> None:
    if len(images[0]) == 2:
        colors, depths = (np.stack(planes) for planes in zip(*images, strict=True))
        expected = np.take_along_axis(colors, depths.argmin(axis=0)[None, ..., None], 0)[0]
        allowed = 0
    else:
        expected, allowed = np.zeros(picture.shape, np.float32), 1
        for (color,) in images:
            expected += (1 - expected[..., 3:] / 255) * color
    if (worst := np.abs(picture.astype(np.float32) - expected).max()) > allowed:
        sys.exit(f"the picture is off by {worst}")


def main() -> None:
    case, frames = Path(sys.argv[1]), int(sys.argv[2])
    world = MPI.COMM_WORLD
    image = load(case, world.rank)
    buffers = [np.empty_like(plane) for plane in image]
    order = None if len(image) == 2 else list(range(world.size))
    compositor = weft.Compositor(world)
    times = []
    for _ in range(WARM_UP_FRAMES + frames):
        for buffer, plane in zip(buffers, image, strict=True):
            buffer[...] = plane
        world.Barrier()
        start = MPI.Wtime()
        picture = compositor.composite(*buffers, order=order)
        times.append(world.allreduce(MPI.Wtime() - start, MPI.MAX))
    if world.rank == 0:
        assert picture is not None
        check(picture, [load(case, rank) for rank in range(world.size)])
        print(1000 * statistics.median(times[WARM_UP_FRAMES:]))


if __name__ == "__main__":
    main()
