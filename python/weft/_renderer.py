"""A renderer that keeps its data loaded from one call to the next."""

import ctypes
import json
import logging
import operator
import os
import threading
import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self, TypeVar, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import View
from ._blocks import Data
from ._lending import lend
from ._native import Ranks, UsageError
from ._pictures import Picture, picture_of
from ._ranks import Comm, agreed, close_with_mpi, ranks_to_render, safety_of_closing
from ._scenes import Scene, read_scene
from ._types import Load, PathLike, RendererOptions, SceneKeys

_T = TypeVar("_T")
_log = logging.getLogger("weft")


def abandon(native: object) -> None:
    """Keeps it from ever being destroyed, which could wait for ranks or threads that are gone."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(native))


def _close(
    session: "_native.Session", lock: threading.RLock, lent: object, is_safe: Callable[[], bool]
) -> None:
    """`lent` holds the arrays until the session has let go of them."""
    if not is_safe():
        abandon((session, lent))
        return
    with lock:
        session.close()


class Renderer:
    """Turns scenes into pictures, and keeps their data loaded until its files change.

    All ranks make it together and call it alike, but for the arrays that each brings. If a call
    fails on one, all raise the same `weft.Error`, and the next can go ahead. Keywords that are a
    scene file's keys replace those of the scene. Notes go to the logger "weft".
    """

    def __init__(self, comm: Comm = None, **options: Unpack[RendererOptions]) -> None:
        """`comm` is an mpi4py communicator, or by default all ranks that mpirun started."""
        ranks = ranks_to_render(comm)
        self.rank = ranks.rank
        self.rank_count = ranks.size
        self._ranks: Ranks = ranks
        self._session = _native.Session(ranks, agreed(ranks, lambda: _native.Options(options)))
        self._lock = threading.RLock()
        self._busy = False
        self._last_notes: list[str] = []
        # A Situ's. Other arrays may be any mesh from call to call.
        self._held: dict[str, Data] = {}
        self._lent: dict[str, list[View]] = {}
        self._close = weakref.finalize(
            self, _close, self._session, self._lock, self._lent, safety_of_closing(ranks)
        )
        close_with_mpi(self)

    def render(self, scene: Scene, *, step: int = 0, **keys: Unpack[SceneKeys]) -> Picture | None:
        """Returns the picture on rank 0, and None on the others.

        If the scene's time is "all", `step` indexes `times()`, and the camera and the ranges of
        colours suit every step.
        """
        return self._render(scene, step, False, keys)

    def info(self, scene: Scene, **keys: Unpack[SceneKeys]) -> Any:  # noqa: ANN401
        """What `weft info --json` prints: a dict, or a list if the scene has several inputs."""
        inputs = json.loads(self._call(self._session.describe, scene, keys))
        return inputs[0] if len(inputs) == 1 else inputs

    def times(self, scene: Scene, **keys: Unpack[SceneKeys]) -> list[float]:
        """The times of the scene's data, ascending."""
        return self._call(self._session.times, scene, keys)

    def probe(
        self,
        scene: Scene,
        points: ArrayLike,
        fields: str | Sequence[str] = (),
        *,
        interpolate: bool = True,
        step: int = 0,
        **keys: Unpack[SceneKeys],
    ) -> dict[str, NDArray[np.float64]]:
        """The values of `fields`, or of all, at points of shape (..., 3); NaN outside the data.

        All ranks get them. Without `interpolate`, a cell field gives the value of the point's cell.
        """
        places = np.empty(0)

        def arguments() -> tuple[object, ...]:
            nonlocal places
            places = np.ascontiguousarray(points, np.float64)
            if places.shape[-1] != 3:
                raise UsageError(f"points must have the shape (..., 3), not {places.shape}")
            names = [fields] if isinstance(fields, str) else list(map(str, fields))
            return _step(step), places.ctypes.data, places.size // 3, names, bool(interpolate)

        found = {}
        for name, components, values in self._call(self._session.probe, scene, keys, arguments):
            shape = places.shape[:-1] + (() if components == 1 else (components,))
            found[os.fsdecode(name)] = np.frombuffer(values).reshape(shape).copy()
        return found

    def extract(
        self, scene: Scene, path: PathLike, *, step: int = 0, **keys: Unpack[SceneKeys]
    ) -> None:
        """Writes the geometry and fields of the scene's layers to .vtp, .ply, .stl or .obj."""
        self._call(self._session.extract, scene, keys, lambda: (_step(step), os.fsencode(path)))

    def loads(self) -> list[Load]:
        """What each rank did for the last picture."""
        with self._lock:
            self._check_usable()
            return [Load(*load) for load in self._session.loads()]

    def add_load(self, milliseconds: float) -> None:
        """Counts this rank's own work towards the next picture, so that it gets less to draw.

        It is not collective. Arrays never move between ranks, so it counts only for files.
        """
        if not 0 <= milliseconds < 1e18:
            raise UsageError(f"a load must be 0 or more milliseconds, not {milliseconds}")
        with self._lock:
            self._check_usable()
            self._session.add_load(milliseconds)

    def close(self) -> None:
        """Frees the data. Pictures stay valid."""
        with self._lock:
            if self._close.alive:
                self._check_usable()
            self._close()
            self._lent.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _render(
        self, scene: Scene, step: int, unchanged: bool, keys: Mapping[str, Any]
    ) -> Picture | None:
        made = self._call(self._session.render, scene, keys, lambda: (_step(step), bool(unchanged)))
        return picture_of(*made) if made else None

    def _check_usable(self) -> None:
        if not self._close.alive:
            raise UsageError("the renderer is closed")
        if self._busy:
            raise UsageError("the renderer was called from within one of its own calls")

    def _lend(self, arrays: Mapping[str, Data]) -> None:
        for name, data in arrays.items():
            self._lent[name] = lend(self._session, name, data, name in self._held)

    def _release(self, name: str) -> None:
        self._session.release(name)
        self._lent.pop(name, None)

    def _run(self, call: Callable[..., _T], *arguments: object) -> _T:
        """The caller holds the lock."""
        self._check_usable()
        self._busy = True
        try:
            return call(*arguments)
        finally:
            self._busy = False
            if notes := self._session.notes():
                self._say(notes)

    def _say(self, notes: list[str]) -> None:
        """A loop would otherwise repeat them with every picture."""
        for note in dict.fromkeys(notes):
            if note not in self._last_notes:
                _log.warning("weft: %s", note)
        self._last_notes = notes

    def _call(
        self,
        call: Callable[..., _T],
        scene: Scene,
        keys: Mapping[str, Any],
        arguments: Callable[[], tuple[object, ...]] = tuple,
    ) -> _T:
        """Collective. Arrays in the scene are lent for this call alone."""
        arrays: dict[str, Data] = {}

        def prepare() -> tuple[object, ...]:
            nonlocal arrays
            made, arrays = read_scene(scene, keys)
            self._lend(arrays)
            return made, *arguments()

        with self._lock:
            self._check_usable()
            try:
                return self._run(call, *agreed(self._ranks, prepare))
            finally:
                for name in arrays:
                    self._release(name)


def _step(step: int) -> int:
    if not 0 <= operator.index(step) < 1 << 62:
        raise UsageError(f"step must be an index from 0, not {step}")
    return operator.index(step)
