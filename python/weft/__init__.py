"""Renders simulation data, and merges the partial images of many ranks.

picture = weft.render("view.json")                # or a data file, a dict, arrays
weft.serve("motorBike")                           # prints a URL for a browser

compositor = weft.Compositor(comm)                # an mpi4py communicator
image = compositor.composite(color, depth)        # the nearest pixel wins
image = compositor.composite(color, order=[...])  # "over"; ranks from front to back
"""

from ._arrays import DeviceArray
from ._blocks import Cells, Grid, Sites
from ._compositor import Compositor, Pending, project_box
from ._native import Error, Ranks, UsageError, schedules, thread_ranks, version
from ._operators import FRAGMENT, CustomOperator, DeepImage, fragments
from ._pictures import Picture
from ._render import render, unload
from ._renderer import Renderer
from ._results import Composite, Piece
from ._server import Server, serve
from ._situ import Address, Situ
from ._types import Load, Statistics

__version__ = version

__all__ = [
    "FRAGMENT",
    "Address",
    "Cells",
    "Composite",
    "Compositor",
    "CustomOperator",
    "DeepImage",
    "DeviceArray",
    "Error",
    "Grid",
    "Load",
    "Pending",
    "Picture",
    "Piece",
    "Ranks",
    "Renderer",
    "Server",
    "Sites",
    "Situ",
    "Statistics",
    "UsageError",
    "fragments",
    "project_box",
    "render",
    "schedules",
    "serve",
    "thread_ranks",
    "unload",
]
