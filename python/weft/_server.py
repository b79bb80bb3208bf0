"""Showing a scene in browsers."""

import atexit
import threading
from collections.abc import Callable, Mapping
from typing import Any, Self, Unpack

from . import _native
from ._native import Ranks
from ._ranks import Comm, agreed, close_with_mpi, ranks_to_render, safety_of_closing
from ._render import split_keywords
from ._scenes import Scene, read_scene
from ._situ import Address, Situ, server_options
from ._types import RendererOptions, ServeKeywords, ServerOptions


class Server:
    """A server on a thread of its own, as `serve(..., wait=False)` starts it.

    It goes on until `close()`, the end of a `with` block or of the program.
    """

    def __init__(self, scene: Scene, comm: Comm, keywords: Mapping[str, Any]) -> None:
        ranks = ranks_to_render(comm)
        options, rest = split_keywords(keywords, RendererOptions.__optional_keys__)
        listening, keys = split_keywords(rest, ServerOptions.__optional_keys__)
        made, arrays = agreed(ranks, lambda: read_scene(scene, keys))

        self._alone = ranks.size == 1
        self._can_close = safety_of_closing(ranks)
        self._address: Address | None = None
        self._failure: BaseException | None = None
        self._ready, self._ended = threading.Event(), threading.Event()
        self._stopping, self._outdated = threading.Event(), threading.Event()
        self._stop: Callable[[], None] = self._stopping.set
        if arrays:
            situ = Situ(ranks._duplicate(), **options)
            self._start(lambda: self._serve_arrays(situ, scene, rest))
        else:
            given = agreed(ranks, lambda: (server_options(listening), _native.Options(options)))
            native = _native.Server(ranks, made, *given)
            self._stop = native.stop
            self._start(lambda: native.run(lambda urls: self._announce(Address(*urls))))
        self._wait_until_ready(ranks)

    @property
    def url(self) -> str | None:
        """What opens the viewer; None but on rank 0."""
        return self._address.url if self._address else None

    @property
    def view_only_url(self) -> str | None:
        """The same for those who may watch but not edit."""
        return self._address.view_only_url if self._address else None

    @property
    def screens(self) -> dict[str, str]:
        """On rank 0, the URL of each screen of the `display`."""
        return self._address.screens if self._address else {}

    def update(self) -> None:
        """Shows viewers the present values of the scene's arrays."""
        self._outdated.set()

    def wait(self) -> None:
        """Until the server has ended. Ctrl-C ends it."""
        try:
            self._ended.wait()
        finally:
            self.close()
        if self._failure:
            raise self._failure

    def close(self) -> None:
        """Stops the server, frees its data and closes its port. All ranks call it."""
        atexit.unregister(self._close_at_exit)
        self._stop()
        self._ended.wait()
        self._stop = self._stopping.set

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        if self._alone or raised[1] is None:
            self.close()
        else:
            self._stop()  # The other ranks may be elsewhere, and cannot be waited for.

    def __repr__(self) -> str:
        return f"<weft.Server {'closed' if self._ended.is_set() else self.url}>"

    def _repr_html_(self) -> str | None:
        return self._address._repr_html_() if self._address and not self._ended.is_set() else None

    def _start(self, work: Callable[[], None]) -> None:
        def run() -> None:
            nonlocal work
            try:
                work()
            except BaseException as failure:
                self._failure = failure
            finally:
                del work  # With it goes the server, once close() has let go too.
                self._ended.set()
                self._ready.set()

        threading.Thread(target=run, name="weft server", daemon=True).start()
        atexit.register(self._close_at_exit)
        close_with_mpi(self)

    def _close_at_exit(self) -> None:
        if self._can_close():
            self.close()

    def _announce(self, address: Address | None) -> None:
        self._address = address
        self._ready.set()

    def _wait_until_ready(self, ranks: Ranks) -> None:
        try:
            if ranks.rank == 0:
                self._ready.wait()
        except BaseException:
            self.close()
            raise
        if ranks._any(self._ended.is_set()):
            self.wait()

    def _serve_arrays(self, situ: Situ, scene: Scene, keywords: Mapping[str, Any]) -> None:
        with situ:
            self._announce(situ.serve(scene, share=1, **keywords))
            while not situ._ranks._any(self._stopping.is_set()):
                if situ._ranks._any(self._outdated.is_set()):
                    self._outdated.clear()
                    situ._new.update(situ._held)
                situ.linger(0.1)


def serve(
    scene: Scene, *, comm: Comm = None, wait: bool = True, **keywords: Unpack[ServeKeywords]
) -> Server:
    """Shows a scene, which is as for `render`, in browsers. All ranks call it.

    It prints the URL and serves until Ctrl-C. With `wait=False`, as in a notebook, it returns a
    running `Server` at once. To serve from a solver's own loop, see `Situ`.
    """
    server = Server(scene, comm, keywords)
    if wait:
        if server.url:
            screens = (f"{name}: {url}" for name, url in server.screens.items())
            print(server.url, *screens, sep="\n", flush=True)
        server.wait()
    return server
