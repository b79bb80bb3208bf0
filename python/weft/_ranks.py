"""From a caller's `comm` to ranks, and what they do together."""

import functools
import os
import sys
import weakref
from collections.abc import Callable
from typing import Protocol, TypeAlias, TypeVar

from . import _native
from ._native import Error, Ranks, UsageError
from ._types import MpiCommunicator

Comm: TypeAlias = MpiCommunicator | Ranks | None
"""An mpi4py communicator or one of `thread_ranks()`. None is all that mpirun started, if it did."""

_T = TypeVar("_T")


class _Closable(Protocol):
    def close(self) -> None: ...


def ranks_of(comm: object) -> Ranks:
    if isinstance(comm, Ranks):
        return comm
    if not hasattr(comm, "Get_rank"):
        raise Error(f"comm must be an mpi4py communicator or one of thread_ranks(), not {comm!r}")
    from mpi4py import MPI

    if not isinstance(comm, MPI.Intracomm) or not comm:
        raise Error("comm must be an intracommunicator, and not COMM_NULL")
    if not MPI.Is_initialized() or MPI.Is_finalized():
        raise Error("MPI is not running")
    return _native.mpi_ranks(comm.py2f())


def ranks_to_render(comm: Comm) -> Ranks:
    if not hasattr(_native, "Session"):
        raise Error("this weft was built without the renderer\n  Build it with WEFT_RENDERER=ON.")
    return _native.launched_ranks() if comm is None else ranks_of(comm)


def agreed(ranks: Ranks, work: Callable[[], _T]) -> _T:
    """Collective. If `work` raises on one rank, all raise the same Error: none is left waiting."""
    try:
        result = work()
    except Exception as mistake:
        if isinstance(mistake, Error) and ranks.size == 1:
            raise
        text = str(mistake) if isinstance(mistake, Error) else repr(mistake)
        is_usage = isinstance(mistake, UsageError) or not isinstance(mistake, Error)
        ranks._agree(text.encode(errors="backslashreplace"), is_usage)
        raise
    ranks._agree(None, False)
    return result


def safety_of_closing(ranks: Ranks) -> Callable[[], bool]:
    """Closing would wait for ever in a forked process, or for ranks that an exception has left."""
    owner, is_alone = os.getpid(), ranks.size == 1

    def is_safe() -> bool:
        is_failing = hasattr(sys, "last_value") and not hasattr(sys, "ps1")
        return os.getpid() == owner and (is_alone or not is_failing)

    return is_safe


def close_with_mpi(closable: _Closable) -> None:
    """In case the program finalises MPI before it ends."""
    mpi = sys.modules.get("mpi4py.MPI")
    if mpi and mpi.Is_initialized() and not mpi.Is_finalized():
        _closed_with_mpi().add(closable)


@functools.cache
def _closed_with_mpi() -> weakref.WeakSet[_Closable]:
    """Finalising MPI begins with COMM_SELF's attributes."""
    from mpi4py import MPI

    closables: weakref.WeakSet[_Closable] = weakref.WeakSet()

    def close_all(*_: object) -> None:
        for closable in list(closables):
            closable.close()

    MPI.COMM_SELF.Set_attr(MPI.Comm.Create_keyval(delete_fn=close_all), True)
    return closables
