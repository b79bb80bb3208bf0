"""The cases, on the ranks that mpirun started."""

import tempfile
from functools import partial
from pathlib import Path

from mpi4py import MPI

import cases
import render_cases
import weft


def run(case, comm):
    case(partial(weft.Compositor, comm, time_limit=60), comm.rank, comm.size)


world = MPI.COMM_WORLD
for case in cases.CASES:
    run(case, world)
# Two groups at once, with their ranks reversed.
run(cases.results_go_where_they_are_asked_for, world.Split(world.rank % 2, -world.rank))
assert "COMM_NULL" in cases.error_of(weft.Compositor, MPI.COMM_NULL)

with tempfile.TemporaryDirectory() as folder:
    for case in render_cases.CASES:
        case(None, world.rank, world.size, Path(folder))
    half = world.Split(world.rank % 2, -world.rank)
    render_cases.blocks_give_the_picture_of_their_file(half, half.rank, half.size, Path(folder))
    half.Free()
