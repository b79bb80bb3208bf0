"""What must hold on any ranks. Each case gets `comm`, its rank, the rank count and a folder."""

import numpy as np

import weft
from cases import error_of

SMALL = {"size": (64, 48), "annotations": False, "device": "cpu"}
VALUES = np.random.default_rng(3).random((9, 7, 5), np.float32).cumsum(0)
LAYERS = [{"type": "slice", "normal": [0, 1, 0]}, {"type": "isosurface", "values": [2]}]


def alone(scene, **keys):
    with weft.Renderer(weft.thread_ranks(1)[0], device="cpu") as renderer:
        return renderer.render(scene, size=(64, 48), annotations=False, **keys)


def check_same(picture, expected):
    assert len(np.unique(expected.reshape(-1, 4), axis=0)) > 8, "next to nothing is drawn"
    assert np.abs(picture.astype(int) - expected).max() <= 2


def rank_0_gets_the_picture_of_one_rank(comm, rank, size, folder):
    picture = weft.render("demo:12", comm=comm, **SMALL)
    assert (picture is None) == (rank > 0)
    if rank == 0:
        assert (picture.dtype, picture.shape) == (np.uint8, (48, 64, 4))
        check_same(picture, alone("demo:12"))


def blocks_give_the_picture_of_their_file(comm, rank, size, folder):
    # The last of several ranks has none.
    holders = max(size - 1, 1)
    low, high = 9 * rank // holders, 9 * (rank + 1) // holders
    block = weft.Grid(VALUES[low:high], first=(0, 0, low), whole=(5, 7, 9), spacing=(2, 1, 1))
    picture = weft.render([block] if rank < holders else [], comm=comm, layers=LAYERS, **SMALL)
    if rank == 0:
        VALUES.tofile(folder / "a.raw")
        raw = {"path": folder / "a.raw", "dimensions": (5, 7, 9), "type": "float32"}
        check_same(picture, alone({"data": {**raw, "spacing": (2, 1, 1)}}, layers=LAYERS))


def one_ranks_mistake_is_raised_on_all(comm, rank, size, folder):
    is_wrong = rank == size - 1
    with weft.Renderer(comm, device="cpu") as renderer:
        camera = {"fov": object() if is_wrong else 30}
        assert "cannot hold" in error_of(lambda: renderer.render("demo:8", camera=camera))
        grid = weft.Grid({"a": VALUES, "b": VALUES[is_wrong:]})
        assert "must have (9, 7, 5)" in error_of(renderer.render, grid)
        if size > 1:
            layers = [{"type": "slice", "range": [0, 1 + is_wrong]}]
            assert "/layers/0/range" in error_of(lambda: renderer.render("demo:8", layers=layers))
            assert "/data" in error_of(renderer.render, VALUES if is_wrong else "demo:8")
        assert "cannot open" in error_of(renderer.render, folder / "absent.nrrd")
        renderer.render("demo:8", size=(8, 8))
        assert len(renderer.loads()) == size


def a_callers_load_counts_for_the_next_picture(comm, rank, size, folder):
    with weft.Renderer(comm, device="cpu") as renderer:
        assert "0 or more" in error_of(renderer.add_load, float("nan"))
        renderer.add_load(rank)
        renderer.add_load(2)
        for expected in range(2, 2 + size), [0] * size:
            renderer.render("demo:8", size=(8, 8))
            assert [load.caller_ms for load in renderer.loads()] == list(expected)


CASES = [
    rank_0_gets_the_picture_of_one_rank,
    blocks_give_the_picture_of_their_file,
    one_ranks_mistake_is_raised_on_all,
    a_callers_load_counts_for_the_next_picture,
]
