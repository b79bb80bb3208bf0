"""What every rank does, on threads or under MPI. `make(**options)` gives a compositor."""

import gc
import weakref

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import reference
import weft
from reference import HEIGHT, SIZE, WIDTH

CASES = []


def case(function):
    CASES.append(function)
    return function


def scene(ranks, dtype=np.uint8):
    color, depth = reference.colors(ranks, dtype), reference.depths(ranks)
    return color, depth, reference.nearest(color, depth)[0]


def expect(image, expected, rank, root=0, within=0):
    if rank != root:
        assert image is None
    elif within:
        assert_allclose(image, expected, atol=within, rtol=0)
    else:
        assert_array_equal(image, expected, strict=True)


def error_of(function, *arguments, **keywords):
    try:
        function(*arguments, **keywords)
    except weft.Error as error:
        return str(error)
    raise AssertionError(f"no error with {keywords}")


@case
def every_schedule_and_format_gives_the_reference(make, rank, ranks):
    order = np.random.default_rng(3).permutation(ranks)
    for schedule in weft.schedules():
        compositor = make(schedule=schedule)
        assert (compositor.rank, compositor.rank_count) == (rank, ranks)
        for dtype, within in ((np.uint8, 1), (np.uint16, ranks), (np.float32, 1e-5)):
            color, depth, nearest = scene(ranks, dtype)
            expect(compositor.composite(color[rank], depth[rank]), nearest, rank)
            blended = compositor.composite(color[rank], order=order)
            expect(blended, reference.over(color[order]), rank, within=within)
            expect(compositor.composite(color[rank], merge="maximum"), color.max(axis=0), rank)


@case
def options_reach_the_compositor(make, rank, ranks):
    color, depth, nearest = scene(ranks)
    compositor = make(
        ranks_per_node=1, shared_bytes=0, coding=False, skip_unchanged=True, interlace=False,
        gpu_aware=None, progress="steps", frames_at_once=2, threads=1,
    )  # fmt: skip
    for _ in range(3):
        expect(compositor.composite(color[rank], depth[rank]), nearest, rank)
    statistics = compositor.statistics
    assert statistics.keys() == weft.Statistics.__required_keys__
    assert statistics["total_ms"] > 0 and statistics["shared_bytes"] == 0
    assert rank == 0 or statistics["saved_by_skipping_unchanged"] > 0


@case
def any_layout_of_the_arrays_gives_the_same_image(make, rank, ranks):
    def read_only(array):
        return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)

    def misaligned(array):
        return np.frombuffer(b"x" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)

    layouts = [
        lambda array: array[::-1].copy()[::-1],
        lambda array: array[:, ::-1].copy()[:, ::-1],
        lambda array: array[..., ::-1].copy()[..., ::-1],
        lambda array: array.repeat(2, 0).repeat(3, 1)[::2, ::3],
        lambda array: array.swapaxes(0, 1).copy().swapaxes(0, 1),
        lambda array: array.astype(array.dtype.newbyteorder()),
        np.asfortranarray,
        read_only,
        misaligned,
        memoryview,
    ]
    compositor = make()
    color, depth, nearest = scene(ranks, np.uint16)
    for turn in range(len(layouts)):
        layout = layouts[(turn + rank) % len(layouts)]
        expect(compositor.composite(layout(color[rank]), layout(depth[rank])), nearest, rank)
    expect(compositor.composite(color[rank], depth[rank].astype(np.float64)), nearest, rank)
    flipped = color[rank, ::-1].copy(), depth[rank, ::-1].copy()
    expect(compositor.composite(*flipped, bottom_up=True), nearest, rank)
    for part in (np.s_[:1], np.s_[:, :1], np.s_[:1, :1]):
        expect(compositor.composite(color[rank][part], depth[rank][part]), nearest[part], rank)
    flat = np.broadcast_to(np.float32(0.5), (HEIGHT, WIDTH))
    backwards = range(ranks)[::-1]
    expect(compositor.composite(color[rank], flat, order=backwards), color[-1], rank)
    values = color[..., 0].astype(np.float32)
    expect(compositor.composite(values[rank], merge="maximum"), values.max(axis=0), rank)


@case
def ranks_may_draw_a_part_or_nothing(make, rank, ranks):
    compositor = make()
    color, depth, _ = scene(ranks)
    left, top, right, bottom = bounds = (5, 3, 40, 20)
    part = np.s_[top:bottom, left:right]
    expected = np.zeros_like(color[0])
    expected[part] = reference.nearest(color, depth)[0][part]
    expect(compositor.composite(color[rank], depth[rank], drawn=bounds), expected, rank)
    image = compositor.composite(color[rank][part], depth[rank][part], area=bounds, size=SIZE)
    expect(image, expected, rank)

    mine = (color[rank], depth[rank]) if rank == ranks - 1 else (None, None)
    expected = reference.nearest(color[-1:], depth[-1:])[0]
    expect(compositor.composite(*mine, size=SIZE), expected, rank)
    nothing = compositor.composite(None, size=SIZE, format="rgba16", order=range(ranks))
    expect(nothing, np.zeros((HEIGHT, WIDTH, 4), np.uint16), rank)


@case
def results_go_where_they_are_asked_for(make, rank, ranks):
    compositor = make()
    color, depth, _ = scene(ranks)
    nearest, least = reference.nearest(color, depth)
    mine = color[rank], depth[rank]
    last = ranks - 1

    done = compositor.start(*mine, root=last, keep_depth=True).finish()
    expect(done.image, nearest, rank, root=last)
    expect(done.depth, least, rank, root=last)
    assert done.drawn == (0, 0, *SIZE) and done.statistics == compositor.statistics

    out, out_depth = np.ones_like(nearest)[::-1], np.zeros_like(least)
    assert compositor.composite(*mine, out=out) is (out if rank == 0 else None)
    compositor.start(*mine, out=out, out_depth=out_depth, keep_depth=True).finish()
    in_place = color[rank].copy()
    compositor.composite(in_place, depth[rank], out=in_place)
    turned = color[rank, ::-1].copy()
    compositor.composite(turned, depth[rank, ::-1], bottom_up=True, out=turned)
    if rank == 0:
        assert_array_equal([out, in_place, turned], [nearest] * 3)
        assert_array_equal(out_depth, least)

    tiles = [((0, 0, 30, 10), last), ((20, 5, WIDTH, HEIGHT), 0), ((1, 20, 2, 21), last)]
    wall = compositor.start(*mine, tiles=tiles).finish()
    assert [piece.area for piece in wall.pieces] == [area for area, to in tiles if to == rank]
    assert "pieces" in error_of(lambda: wall.image)
    bands = compositor.start(*mine, distributed=True, keep_depth=True).finish().pieces
    owned = np.zeros((HEIGHT, WIDTH), np.float32)
    for (left, top, right, bottom), piece, _ in wall.pieces + bands:
        assert_array_equal(piece, nearest[top:bottom, left:right])
    for (left, top, right, bottom), _, piece in bands:
        assert_array_equal(piece, least[top:bottom, left:right])
        owned[top:bottom, left:right] += 1
    expect(compositor.composite(owned, merge=weft.CustomOperator(np.add, np.float32(0))),
           np.ones_like(owned), rank)  # fmt: skip


@case
def results_and_library_buffers_outlive_later_frames_and_the_compositor(make, rank, ranks):
    compositor = make()
    color, depth = compositor.allocate(SIZE)
    assert compositor.allocate(SIZE, "rgba32f", with_depth=False)[1] is None
    images, expected = [], []
    for seed in range(4):
        colors, depths = reference.colors(ranks, seed=seed), reference.depths(ranks, seed)
        color[...], depth[...] = colors[rank], depths[rank]
        images.append(compositor.composite(color, depth))
        expected.append(reference.nearest(colors, depths)[0])
    compositor.close()
    assert "closed" in error_of(compositor.composite, color, depth)
    del compositor
    gc.collect()
    assert_array_equal(color, colors[rank])
    for image, nearest in zip(images, expected, strict=True):
        expect(image, nearest, rank)
    assert rank != 0 or (images[0].flags.writeable and not images[0].flags.owndata)


@case
def started_frames_keep_their_arrays_and_finish_in_any_order(make, rank, ranks):
    color, depth, nearest = scene(ranks)
    for progress in ("calls", "thread"):
        compositor = make(progress=progress, frames_at_once=2)
        borrowed = color[rank].copy()
        compositor.start(borrowed, depth[rank])  # Dropped.
        borrowed = weakref.ref(borrowed)
        assert borrowed() is not None
        for _ in range(3):
            compositor.composite(color[rank], depth[rank])
        assert borrowed() is None
        first = compositor.start(color[rank].copy(), depth[rank].astype(np.float64))
        second = compositor.start(color[rank].copy(), merge="maximum")
        while not second.ready():
            compositor.progress()
        del compositor
        expect(second.finish().image, color.max(axis=0), rank)
        expect(first.finish().image, nearest, rank)
        assert "already" in error_of(first.finish)


@case
def deep_images_blend_by_depth(make, rank, ranks):
    layers = 3
    random = np.random.default_rng(4)
    color = reference.colors(ranks * layers, np.uint16)
    depth = random.permutation(color[..., 0].size).reshape(color.shape[:3]) / color[..., 0].size
    expected = reference.over(np.take_along_axis(color, depth.argsort(axis=0)[..., None], axis=0))

    my_color, my_depth = (np.moveaxis(array[rank::ranks], 0, 2) for array in (color, depth))
    drawn = my_color.any(axis=-1)
    starts = np.append(0, drawn.sum(axis=-1).cumsum())
    mine = weft.DeepImage(starts, weft.fragments(my_depth[drawn], my_color[drawn]))
    compositor = make(fragment_budget=1000)
    expect(compositor.composite(mine, size=SIZE), expected / 257, rank, within=1)
    assert compositor.statistics["passes"] > 1
    nothing = compositor.composite(None, merge="deep", size=SIZE)
    expect(nothing, np.zeros((HEIGHT, WIDTH, 4), np.uint8), rank)
    for bad in (mine._replace(starts=starts - 1), mine._replace(fragments=mine.fragments[:5])):
        assert "starts" in error_of(compositor.composite, bad if rank == 0 else mine, size=SIZE)


@case
def a_callers_operator_merges_its_own_pixels_in_order(make, rank, ranks):
    line = np.dtype([("slope", np.int64), ("offset", np.int16)])

    def compose(front, back):
        front["offset"] += front["slope"] * back["offset"]
        front["slope"] *= back["slope"]
        return front

    lines = np.empty((ranks, HEIGHT, WIDTH), line)
    lines["slope"], lines["offset"] = np.random.default_rng(5).integers(-2, 3, (2, *lines.shape))
    expected = lines[-1].copy()
    for behind in lines[-2::-1]:
        compose(expected, behind)
    merge = weft.CustomOperator(compose, np.array((1, 0), line))
    for progress in ("calls", "thread"):
        image = make(progress=progress).composite(
            lines[rank], merge=merge, order=range(ranks)[::-1]
        )
        expect(image, expected, rank)

    if ranks > 1:
        broken = weft.CustomOperator(lambda front, back: 1 / 0, merge.empty)
        compositor = make()

        def two_frames():  # A rank may be done with its part before another fails.
            for _ in range(2):
                compositor.composite(lines[rank], merge=broken)

        assert "ZeroDivisionError" in error_of(two_frames)


@case
def one_ranks_mistake_is_every_ranks_error(make, rank, ranks):
    class OnGpu:
        def __init__(self, **changes):
            self.__cuda_array_interface__ = {
                "version": 3, "shape": (HEIGHT, WIDTH), "typestr": "<f8", "data": (256, False),
            } | changes  # fmt: skip

    compositor = make()
    colors, depths, nearest = scene(ranks)
    color, depth = colors[rank], depths[rank]
    gpu_color = OnGpu(shape=color.shape, typestr="|u1")
    mistakes = [
        ("int32", {"color": color.astype(np.int32)}),
        (f"({HEIGHT}, {WIDTH}, 3)", {"color": color[..., :3]}),
        ("color is", {"color": "red"}),
        ("no color", {"color": None, "size": SIZE}),
        ("size=", {"color": None, "depth": None}),
        ("needs a depth", {"depth": None}),
        ("depth is", {"depth": depth[1:]}),
        ("depth is int64", {"depth": np.zeros(depth.shape, int)}),
        ("order", {"order": []}),
        ("order", {"order": "abc"}),
        ("order", {"order": [ranks] * ranks}),
        ("order", {"order": [2**40] * ranks}),
        ("'over'", {"depth": None, "merge": "ovre"}),
        ("format", {"format": "rgb"}),
        ("uint16", {"format": "rgba16"}),
        ("to cover", {"area": (0, 0, 3, 3), "size": SIZE}),
        ("last rank", {"root": ranks}),
        ("root", {"root": 0.5}),
        ("writable", {"out": np.broadcast_to(color, color.shape)}),
        ("out is", {"out": color[1:]}),
        ("unknown keyword", {"colour": color}),
        ("start(", {"keep_depth": True}),
        ("all on the host", {"depth": OnGpu()}),
        ("not converted", {"color": gpu_color, "depth": OnGpu()}),
        ("default stream", {"color": gpu_color, "depth": OnGpu(stream=7)}),
    ]
    for turn, (part, wrong) in enumerate(mistakes):
        arguments = {"color": color, "depth": depth} | (wrong if rank == turn % ranks else {})
        message = error_of(compositor.composite, **arguments)
        assert part in message, message
    pending = compositor.refuse("no data") if rank == 0 else compositor.start(color, depth)
    assert "no data" in error_of(pending.finish)
    if ranks > 1:
        assert "size" in error_of(compositor.composite, color[rank:], depth[rank:])
    expect(compositor.composite(color, depth), nearest, rank)

    for name, wrong in (("time_limit", -1), ("threads", "2"), ("progress", 1), ("shedule", 1)):
        assert name in error_of(make, **({name: wrong} if rank == ranks - 1 else {}))
