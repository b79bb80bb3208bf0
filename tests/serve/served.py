"""A small data set, and servers of it on $WEFT_RANKS ranks."""

import atexit
import functools
import itertools
import math
import os
import tempfile
import unittest
from pathlib import Path

from serve_client import Client
from serve_process import Server

RANKS = int(os.environ["WEFT_RANKS"])
LAUNCHER = (os.environ["WEFT_LAUNCHER"], "-n", RANKS) if RANKS > 1 else ()
PROGRAM = os.environ["WEFT_PROGRAM"]
SIZE = (160, 120)
FRONT = {"position": [4, -20, 4], "look_at": [4, 4, 4], "up": [0, 0, 1]}
SIDE = {"position": [30, 4, 4], "look_at": [4, 4, 4], "up": [0, 0, 1]}
BALL = {"type": "isosurface", "values": [3]}

scratch = tempfile.TemporaryDirectory()
atexit.register(scratch.cleanup)
FOLDER = Path(scratch.name)
DATA = FOLDER / "ball.nrrd"
# At times 0, 1 and 2, the distance from the middle of the box, plus the time.
DATA.write_text(
    "NRRD0004\ntype: float\ndimension: 4\nsizes: 9 9 9 3\nencoding: ascii\n"
    "kinds: space space space time\n\n"
    + " ".join(
        str(time + math.dist(point, (4, 4, 4)))
        for time in range(3)
        for point in itertools.product(range(9), repeat=3)
    )
)


def start(*options):
    return Server(*LAUNCHER, PROGRAM, "serve", DATA, "--iso", 3, "--time", 0, *options)


@functools.cache
def shared_server():
    server = start()
    atexit.register(server.close)
    return server


on_one_rank = unittest.skipIf(RANKS > 1, "it concerns rank 0 alone")


class ServedTest(unittest.TestCase):
    """Each test begins with the ball, and one client that may edit."""

    def setUp(self):
        self.server = shared_server()
        self.client = self.connect()
        self.client.request("edit", set={"layers": [BALL], "time": 0})
        self.client.wait(lambda: self.client.state["finished"])
        self.layer = self.client.state["layers"][0]["id"]

    def connect(self, url=None, **options):
        return self.enterContext(Client(url or self.server.url, **options))

    def look(self, client, camera=FRONT, size=SIZE, **keys):
        """The frame for a new view."""
        return client.frame(input=client.view(size, camera=camera), **keys)
