"""Viewers of a running solver, which has started MPI without threads."""

import subprocess
import unittest
from pathlib import Path

from serve_client import Client, RefusedError
from served import LAUNCHER, PROGRAM, SIZE


def has_axes_mark(frame):
    return not frame.header["at_rest"] and any(part.get("turns") for part in frame.header["parts"])


class SolverTest(unittest.TestCase):
    def test_viewers_follow_the_steps_and_edit_the_scene(self):
        command = [*LAUNCHER, Path(PROGRAM).with_name("example_heat"), "--serve", 60]
        solver = self.enterContext(
            subprocess.Popen(
                map(str, command), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
            )
        )
        self.addCleanup(solver.terminate)
        url = solver.stdout.readline().strip()
        with Client(url) as client:
            first = client.frame(input=client.view(SIZE))
            time = client.state["time"]
            client.wait(lambda: len(client.frames) > 3 and client.state["time"] > time)
            self.assertGreater(client.frames[-1].header["revision"], first.header["revision"])
            self.assertNotEqual(client.frames[-1].parts, first.parts)

            # The axes mark comes though the picture never rests, and a note comes once.
            client.wait(lambda: any(map(has_axes_mark, client.frames)))
            layer = client.request("edit", add={"type": "isosurface"})["layer"]
            client.expect("note")
            seen = len(client.frames)
            client.wait(lambda: len(client.frames) > seen + 4)
            self.assertEqual([it for it in client.messages if it["type"] == "note"], [])
            client.request("edit", remove=layer)

            layer = client.request("edit", add={"type": "slice"})["layer"]
            with self.assertRaisesRegex(RefusedError, "no field 'p'"):
                client.request("edit", layer=layer, set={"color": "p"})
            counts = client.request("histogram", layer=layer, field="T", bins=4)["counts"]
            self.assertEqual(sum(counts), 40**3)
            time = client.state["time"]
        with Client(url) as later:
            later.frame(input=later.view(SIZE))
            later.wait(lambda: later.state["time"] > time)
            self.assertEqual(len(later.state["layers"]), 2)
