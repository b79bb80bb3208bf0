from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from ._types import Rect, Statistics

_Strided: TypeAlias = tuple[int, int, int]  # address, row stride, pixel stride
_Counted: TypeAlias = tuple[int, int]  # address, count
_Frame: TypeAlias = tuple[
    Sequence[int],  # size
    str,  # merge
    str,  # format
    Sequence[int],  # order
    tuple[bytes, Callable[[int, int, int, int], None]] | None,  # custom
    bool,  # keep_depth
    str,  # destination
    int,  # root
    Sequence[tuple[Sequence[int], int]],  # tiles
    tuple[_Strided, _Strided] | None,  # into
]

class Error(RuntimeError): ...

class Ranks:
    @property
    def rank(self) -> int: ...
    @property
    def size(self) -> int: ...

class Composite:
    def pieces(self) -> list[tuple[Rect, int, int, int, int]]:
        """The area, then address and row stride of the colours and of the depths."""

    def drawn(self) -> Rect: ...
    def statistics(self) -> Statistics: ...

class SharedImage:
    def addresses(self) -> tuple[int, int]: ...

class Compositor:
    """Starting a frame gives the ticket to ask for it with."""

    def __init__(self, ranks: Ranks, options: Mapping[str, object], /) -> None: ...
    def start(
        self,
        borrowed: object,
        frame: _Frame,
        color: _Strided,
        depth: _Strided,
        drawn: Sequence[int] | None,
        area: Sequence[int] | None,
        bottom_up: bool,
        on_gpu: bool,
        /,
    ) -> int: ...
    def start_deep(
        self,
        borrowed: object,
        frame: _Frame,
        starts: _Counted,
        fragments: _Counted,
        area: Sequence[int] | None,
        bottom_up: bool,
        on_gpu: bool,
        /,
    ) -> int: ...
    def refuse(self, reason: str, /) -> int: ...
    def progress(self) -> None: ...
    def ready(self, ticket: int, /) -> bool: ...
    def finish(self, ticket: int, /) -> Composite: ...
    def statistics(self) -> Statistics: ...
    def allocate(
        self, size: Sequence[int], color_bytes: int, with_depth: bool, on_gpu: bool, /
    ) -> SharedImage: ...
    def close(self) -> None: ...

def mpi_ranks(fortran_handle: int, /) -> Ranks: ...
def thread_ranks(count: int, /) -> list[Ranks]: ...
def schedules() -> list[str]: ...
def project_box(
    box: Sequence[float], clip_from_world: Sequence[float], size: Sequence[int], /
) -> Rect: ...
