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
