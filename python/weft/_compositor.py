"""The compositor and its started frames."""

import contextlib
import weakref
from collections.abc import Mapping, Sequence
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import DEPTH, array_at
from ._native import Error, Ranks
from ._operators import CustomOperator, DeepImage
from ._ranks import close_with_mpi, ranks_of
from ._requests import integers, pixel_type, start_frame
from ._results import Composite, ResultForm
from ._types import (
    Array,
    CompositorOptions,
    Format,
    FrameOptions,
    ImageOptions,
    MpiCommunicator,
    Rect,
    Statistics,
)

_IMAGE_KEYWORDS = ImageOptions.__optional_keys__
_FRAME_KEYWORDS = FrameOptions.__optional_keys__


class Compositor:
    """One rank's end of a compositor. All ranks make it together, and start the same frames.

    If one rank's arguments are wrong, all ranks raise the same `weft.Error`, and the next frame
    can go ahead.
    """

    def __init__(self, comm: MpiCommunicator | Ranks, **options: Unpack[CompositorOptions]) -> None:
        """`comm` is an mpi4py communicator, or one of `weft.thread_ranks()`."""
        ranks = ranks_of(comm)
        self.rank = ranks.rank
        self.rank_count = ranks.size
        self._native = _native.Compositor(ranks, options)
        self._dropped: list[int] = []
        # Also runs at exit, which is before mpi4py finalises MPI.
        self._close = weakref.finalize(self, self._native.close)
        if ranks is not comm:
            close_with_mpi(self)

    def composite(
        self,
        color: Array | DeepImage | None,
        depth: Array | None = None,
        **options: Unpack[ImageOptions],
    ) -> Array | None:
        """Returns the merged image on the root, and None on the other ranks.

        With a `depth` the nearest pixel wins, and 1 or more is empty. With an `order` of the ranks
        from front to back, premultiplied colours are blended. `color` is None on a rank that has
        drawn nothing, which then gives `size=(width, height)`.
        """
        ticket, form = self._start(color, depth, options, _IMAGE_KEYWORDS)
        return Composite(self._native.finish(ticket), form).image

    def start(
        self,
        color: Array | DeepImage | None,
        depth: Array | None = None,
        **options: Unpack[FrameOptions],
    ) -> "Pending":
        """Starts a frame without waiting. Leave the arrays alone until it is finished.

        It takes what `composite()` does, and the keywords for results that are more than one
        image. Wrong arguments are raised by `finish()`.
        """
        return Pending(self, *self._start(color, depth, options, _FRAME_KEYWORDS))

    def refuse(self, reason: object) -> "Pending":
        """Takes the place of `start()` on a rank that could not draw: the frame fails on all."""
        return Pending(self, *self._refuse(reason))

    def progress(self) -> None:
        """Moves the started frames along without waiting."""
        self._native.progress()

    @property
    def statistics(self) -> Statistics:
        """What the frame that was finished last cost this rank."""
        return self._native.statistics()

    def allocate(
        self,
        size: tuple[int, int],
        format: Format | CustomOperator = "rgba8",
        *,
        with_depth: bool = True,
        on_gpu: bool = False,
    ) -> tuple[Array, Array | None]:
        """Uninitialised colour and depth that the node's other ranks read without a copy."""
        width, height = integers("size", size, 2)
        pixel = pixel_type(format)
        image = self._native.allocate((width, height), pixel.bytes, with_depth, on_gpu)
        color, depth = image.addresses()
        return (
            array_at(color, height, width, pixel, owner=image, on_gpu=on_gpu),
            array_at(depth, height, width, DEPTH, owner=image, on_gpu=on_gpu) if depth else None,
        )

    def close(self) -> None:
        """Waits for the started frames, and frees all but the arrays that were given out."""
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(
        self, color: object, depth: object, options: Mapping[str, Any], keywords: frozenset[str]
    ) -> tuple[int, ResultForm]:
        while self._dropped and self._native.ready(self._dropped[0]):
            with contextlib.suppress(Error):
                self._native.finish(self._dropped.pop(0))
        try:
            if not keywords.issuperset(options):
                raise Error(_unknown_keyword(min(options.keys() - keywords), keywords))
            return start_frame(self._native, self.rank_count, color, depth, **options)
        except Exception as mistake:  # Whatever it is, the other ranks are waiting for this one.
            return self._refuse(mistake if isinstance(mistake, Error) else repr(mistake))

    def _refuse(self, reason: object) -> tuple[int, ResultForm]:
        text = str(reason).encode(errors="replace").decode()
        return self._native.refuse(text), ResultForm(DEPTH)


class Pending:
    """A started frame. Frames can be finished in any order; a dropped one still takes place."""

    def __init__(self, compositor: Compositor, ticket: int, form: ResultForm) -> None:
        self._compositor = compositor
        self._ticket = ticket
        self._form = form
        self._awaited = False

    def ready(self) -> bool:
        """Whether `finish()` would not wait. It moves nothing along."""
        return self._compositor._native.ready(self._ticket)

    def finish(self) -> Composite:
        """Waits, and returns the frame or raises its error. Call it once."""
        self._awaited = True
        return Composite(self._compositor._native.finish(self._ticket), self._form)

    def __del__(self) -> None:
        # The garbage collector may be here in any thread, even inside a frame, so nothing waits.
        if not self._awaited:
            self._compositor._dropped.append(self._ticket)


def project_box(box: Sequence[float], clip_from_world: ArrayLike, size: tuple[int, int]) -> Rect:
    """A rectangle that holds all pixels which a box can cover, for `drawn`.

    `box` is the lowest and highest x, then y, then z. `clip_from_world @ (x, y, z, 1)` is a point
    in OpenGL's clip space.
    """
    matrix = np.asarray(clip_from_world, float)
    if len(box) != 6 or matrix.shape != (4, 4):
        raise Error("project_box takes a box of 6 numbers and a matrix of 4 by 4")
    return _native.project_box(box, matrix.ravel("F").tolist(), integers("size", size, 2))


def _unknown_keyword(name: str, known: frozenset[str]) -> str:
    if name in _FRAME_KEYWORDS:
        return f"composite() returns one image\n  For {name}, use start(...).finish()."
    return f"unknown keyword {name!r}\n  The choices are: {', '.join(sorted(known))}."
