"""Programs that end in awkward ways must end without a word."""

import os
import subprocess
import sys
import unittest

FRAMES_LEFT_OPEN = """
import numpy as np, weft
from mpi4py import MPI
compositors = [weft.Compositor(MPI.COMM_WORLD, progress=mode) for mode in ("calls", "thread")]
color, depth = compositors[0].allocate((64, 64))
color[...], depth[...] = 7, 0.5
image = compositors[0].composite(color, depth)
merge = weft.CustomOperator(np.maximum, np.zeros(4, np.uint8))
cycle = [compositors[0].start(color, depth), compositors[1].start(color, merge=merge)]
cycle.append(cycle)
if MPI.COMM_WORLD.rank == 0:
    compositors.reverse()
"""

INTERRUPTED = """
import os, signal, threading, weft
from concurrent.futures import ThreadPoolExecutor
signal.signal(signal.SIGINT, signal.default_int_handler)
with ThreadPoolExecutor(2) as pool:
    both = list(pool.map(weft.Compositor, weft.thread_ranks(2)))
try:
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    both[0].composite(None, size=(1, 1))
except KeyboardInterrupt:
    print("interrupted")
"""

RENDERS = """
import weft
picture = weft.render("demo:8", size=(16, 16))
if picture is not None:
    print("drawn", flush=True)
"""

FORKS = """
import multiprocessing
def draw(angle):
    return weft.render("demo:24", size=(64, 64), camera={"azimuth": angle}).tobytes()
angles = range(0, 80, 10)
expected = list(map(draw, angles))
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map(draw, angles) == expected
"""


class Exits(unittest.TestCase):
    def check(self, program, launcher=(), prints=""):
        command = [*launcher, sys.executable, "-c", program]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
        self.assertEqual((done.returncode, done.stdout), (0, prints), done.stderr)
        self.assertNotIn("Exception", done.stderr)

    def on_two_ranks(self, program):
        self.check(program, [os.environ["WEFT_LAUNCHER"], "-n", "2"])

    def test_with_frames_left_open(self):
        self.on_two_ranks(FRAMES_LEFT_OPEN)

    def test_after_mpi_is_finalised(self):
        ending = "MPI.Finalize(); del compositors, cycle; assert image is None or image.all()"
        self.on_two_ranks(FRAMES_LEFT_OPEN + ending)

    def test_after_ctrl_c_while_waiting_for_a_rank(self):
        self.check(INTERRUPTED, prints="interrupted\n")

    def test_rendering_alone_and_in_forked_workers_does_not_start_mpi(self):
        asks = "import mpi4py; mpi4py.rc.initialize = False; from mpi4py import MPI; "
        self.check(RENDERS + FORKS + asks + "print(MPI.Is_initialized())", prints="drawn\nFalse\n")

    def test_rendering_without_mpi4py_and_with_a_server_left_running(self):
        serves = "weft.serve('demo:8', wait=False, port=0)"
        self.check(RENDERS + serves, [os.environ["WEFT_LAUNCHER"], "-n", "2"], prints="drawn\n")

    def test_one_ranks_exception_ends_the_job(self):
        program = RENDERS + "assert picture is not None, 'only mine'; weft.render('demo:8')"
        command = [os.environ["WEFT_LAUNCHER"], "-n", "2", sys.executable, "-c", program]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("only mine", done.stderr)
