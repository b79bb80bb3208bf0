"""Drawing a solver's arrays while it runs."""

import html
import os
import time as clock
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Unpack

from . import _native
from ._blocks import Data
from ._native import Error, UsageError
from ._pictures import Picture
from ._ranks import Comm, agreed
from ._render import split_keywords
from ._renderer import Renderer, abandon
from ._scenes import Scene, read_scene
from ._types import PathLike, RendererOptions, SceneKeys, ServerOptions, SituServeKeywords

_PATHS = ("certificate", "key", "display")
_SLICE = 0.1  # Seconds between looks at Ctrl-C.


class Address(NamedTuple):
    """Where a server is, on rank 0. A notebook shows it as a link."""

    url: str
    view_only_url: str
    """With a token that allows no change to the scene."""
    screens: dict[str, str]
    """The URL of each screen of the `display`."""

    def _repr_html_(self) -> str:
        return f'<a href="{html.escape(self.url)}" target="_blank">Open the weft viewer</a>'


def server_options(given: Mapping[str, Any]) -> "_native.ServerOptions":
    paths = {key: os.fsencode(given[key]) for key in _PATHS if given.get(key)}
    return _native.ServerOptions({**given, **paths})


class Situ(Renderer):
    """A `Renderer` for a solver: scenes name what `hold` was given as "held:NAME".

    Arrays are only read, and only during the collective calls. In between, the solver may change
    them.
    """

    def __init__(self, comm: Comm = None, **options: Unpack[RendererOptions]) -> None:
        """Any MPI thread level will do."""
        super().__init__(comm, **options)
        self._new: set[str] = set()  # Held since the arrays were last read.

    def hold(self, name: str, data: Data) -> None:
        """Lends this rank's blocks. It is not collective; faults are raised when they are drawn."""
        self._held[name] = data
        self._new.add(name)

    def release(self, name: str) -> None:
        """Not collective. From here on weft does not touch those arrays."""
        with self._lock:
            self._held.pop(name, None)
            self._new.discard(name)
            self._release(name)

    def set_time(self, time: float | None) -> None:
        """The time of the values, for annotations. Not collective."""
        with self._lock:
            self._session.set_time(time)

    def keep_view(self) -> None:
        """Later pictures keep the camera and the ranges of colours that the next one gets."""
        with self._lock:
            self._session.keep_view()

    def render(
        self, scene: Scene, *, step: int = 0, unchanged: bool = False, **keys: Unpack[SceneKeys]
    ) -> Picture | None:
        """As `Renderer.render`. `unchanged` promises that the arrays are as when last drawn."""
        return self._render(scene, step, unchanged, keys)

    def write(
        self, scene: Scene, path: PathLike, *, unchanged: bool = False, **keys: Unpack[SceneKeys]
    ) -> None:
        """Renders, and saves the picture on rank 0. If that fails, all ranks raise."""
        picture = self.render(scene, unchanged=unchanged, **keys)
        agreed(self._ranks, lambda: None if picture is None else picture.save(path))

    def serve(
        self, scene: Scene, *, share: float = 0.5, **keywords: Unpack[SituServeKeywords]
    ) -> Address | None:
        """Starts listening for viewers, who are attended to in `step`. Rank 0 gets the address.

        New values take at most `share` of the solver's time. Arrays in the scene are held.
        """
        listening, keys = split_keywords(keywords, ServerOptions.__optional_keys__)

        def prepare() -> tuple[object, ...]:
            made, arrays = read_scene(scene, keys, "served arrays")
            for name, data in arrays.items():
                self.hold(name, data)
            self._lend({})
            return made, server_options(listening), float(share)

        with self._lock:
            self._check_usable()
            urls = self._run(self._session.serve, *agreed(self._ranks, prepare))
        return Address(*urls) if self.rank == 0 else None

    def step(self, time: float, prepare: Callable[[], object] | None = None) -> bool:
        """Call it once an iteration. While nobody watches, it returns within microseconds.

        `prepare` is called on all ranks or on none, before arrays are read: there the solver can
        work out what only pictures need, and hold it. Returns whether arrays were read.
        """
        return self._attend(True, time, prepare)

    def linger(self, seconds: float, prepare: Callable[[], object] | None = None) -> None:
        """Attends to viewers for so long, which may be `math.inf`, as when the solver has ended."""
        if not self._session.serving():
            raise UsageError("nothing is served\n  Call serve() first.")
        with self._lock:
            agreed(self._ranks, lambda: self._lend({}) if self._new else None)
        end = clock.monotonic() + seconds
        while not self._ranks._any((left := end - clock.monotonic()) <= 0):
            self._attend(False, min(left, _SLICE), prepare)

    @property
    def viewers(self) -> int:
        """On rank 0, how many there were at the last step."""
        with self._lock:
            return self._session.viewers()

    def stop_serving(self) -> None:
        with self._lock:
            self._run(self._session.stop_serving)

    def close(self) -> None:
        """Stops serving, and releases all that is held."""
        super().close()
        self._held.clear()

    def __exit__(self, *raised: object) -> None:
        # Only weft's own errors are known to have reached the ranks that closing would wait for.
        is_mine_alone = raised[1] is not None and not isinstance(raised[1], Error)
        if is_mine_alone and self.rank_count > 1 and self._session.serving():
            self._close.detach()
            abandon((self._session, self._lent))
        else:
            self.close()

    def _attend(self, is_step: bool, amount: float, prepare: Callable[[], object] | None) -> bool:
        def before_reading() -> None:
            if prepare:
                prepare()
            self._lend({})

        with self._lock:
            return self._run(self._session.attend, is_step, amount, before_reading)

    def _lend(self, arrays: Mapping[str, Data]) -> None:
        """Also what is newly held, what had to be copied, and what a GPU may still be writing."""
        again = {
            name: data
            for name, data in self._held.items()
            if name in self._new or any(view.is_copy or view.on_gpu for view in self._lent[name])
        }
        super()._lend({**again, **arrays})
        self._new.clear()
