"""Merges the partial images of many ranks into one.

compositor = weft.Compositor(comm)                # an mpi4py communicator
image = compositor.composite(color, depth)        # the nearest pixel wins
image = compositor.composite(color, order=[...])  # "over"; ranks from front to back
"""

from ._arrays import DeviceArray
from ._compositor import Compositor, Pending, project_box
from ._native import Error, Ranks, schedules, thread_ranks
from ._operators import FRAGMENT, CustomOperator, DeepImage, fragments
from ._results import Composite, Piece
from ._types import Statistics

__all__ = [
    "FRAGMENT",
    "Composite",
    "Compositor",
    "CustomOperator",
    "DeepImage",
    "DeviceArray",
    "Error",
    "Pending",
    "Piece",
    "Ranks",
    "Statistics",
    "fragments",
    "project_box",
    "schedules",
    "thread_ranks",
]
