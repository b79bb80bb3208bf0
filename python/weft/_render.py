"""One call from a scene to a picture."""

import difflib
import functools
import os
import threading
import weakref
from collections.abc import Mapping
from typing import Any, Unpack

from ._native import Ranks
from ._pictures import Picture
from ._ranks import Comm, ranks_of
from ._renderer import Renderer
from ._scenes import Scene
from ._types import RendererOptions, RenderKeywords, ServeKeywords

_KEYWORDS = ServeKeywords.__optional_keys__


class _Keeper:
    """The renderer of one communicator, for as long as its options stay the same."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.renderer: Renderer | None = None
        self.options = ""  # As text, which a later change to a list in them leaves alone.
        _keepers.add(self)

    def unload(self) -> None:
        with self.lock:
            if self.renderer:
                self.renderer.close()
            self.renderer = None


_keepers: weakref.WeakSet[_Keeper] = weakref.WeakSet()
_of_all_ranks = _Keeper()
_of_thread_ranks: weakref.WeakKeyDictionary[Ranks, _Keeper] = weakref.WeakKeyDictionary()


def render(
    scene: Scene, *, comm: Comm = None, step: int = 0, **keywords: Unpack[RenderKeywords]
) -> Picture | None:
    """Returns a uint8 array (height, width, 4) on rank 0, and None on the other ranks.

    `scene` is a scene file, a data file or folder, "demo", a dict with a scene file's keys, or
    arrays. Keywords are such keys too, or a `Renderer`'s options. Under mpirun all ranks call it,
    or all of the mpi4py communicator `comm`.

    The last scene's data stays loaded until one of its files changes, or `unload()`.
    """
    options, keys = split_keywords(keywords, RendererOptions.__optional_keys__)
    keeper = _keeper_of(comm)
    with keeper.lock:
        if keeper.renderer is None or keeper.options != repr(options):
            keeper.unload()
            # A renderer that held the key of its own entry would never be freed.
            own = comm._duplicate() if isinstance(comm, Ranks) else comm
            keeper.renderer, keeper.options = Renderer(own, **options), repr(options)
        return keeper.renderer.render(scene, step=step, **keys)


def unload() -> None:
    """Frees what `render` keeps loaded. All ranks call it."""
    for keeper in list(_keepers):
        keeper.unload()


def split_keywords(
    keywords: Mapping[str, Any], names: frozenset[str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those with one of `names` or a misspelling of it, which gets its advice there; the rest."""
    named, rest = {}, dict(keywords)
    for name in sorted(keywords):
        if name in names or (
            name not in _KEYWORDS and difflib.get_close_matches(name, names, 1, 0.8)
        ):
            named[name] = rest.pop(name)
    return named, rest


def _keeper_of(comm: Any) -> _Keeper:  # noqa: ANN401
    if comm is None:
        return _of_all_ranks
    if isinstance(comm, Ranks):
        return _of_thread_ranks.setdefault(comm, _Keeper())
    keeper = comm.Get_attr(_keyval()) if hasattr(comm, "Get_attr") and comm else None
    if not isinstance(keeper, _Keeper):
        ranks_of(comm)  # It says what is wrong with one that cannot be used.
        comm.Set_attr(_keyval(), keeper := _Keeper())
    return keeper


@functools.cache
def _keyval() -> int:
    """A keeper is an attribute of its communicator, and so goes when that is freed."""
    from mpi4py import MPI

    return int(MPI.Comm.Create_keyval())


def _start_anew() -> None:
    """A forked process has neither its parent's threads nor memory of its own to composite in."""
    for keeper in list(_keepers):
        keeper.lock, keeper.renderer = threading.RLock(), None


os.register_at_fork(after_in_child=_start_anew)
