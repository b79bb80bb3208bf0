"""A wall's windows, its head and who may steer it. tests/browser has its pixels."""

import json
import subprocess
import sys
import unittest
from pathlib import Path

from websocket import WebSocketBadStatusException

from serve_client import Client, RefusedError, WallWindow
from serve_process import PATIENCE
from served import BALL, FOLDER, FRONT, SIDE, SIZE, on_one_rank, start

SENDER = Path(__file__).parents[2] / "examples/head_sender.py"
DISPLAY = {
    "version": 1,
    "head": [0, 0, 2],
    "stereo": "two-streams",
    "screens": [
        {
            "name": "front",
            "resolution": [64, 48],
            "lower_left": [-1, -0.75, 0],
            "lower_right": [1, -0.75, 0],
            "upper_left": [-1, 0.75, 0],
        }
    ],
}


class Wall(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        (FOLDER / "wall.json").write_text(json.dumps(DISPLAY))
        cls.server = cls.enterClassContext(start("--display", FOLDER / "wall.json"))
        cls.urls = cls.server.screen_urls(2)

    def setUp(self):
        self.editor = self.enterContext(Client(self.server.url))
        self.left, self.right = (self.open(eye) for eye in ("left", "right"))
        self.assert_both_show(at_rest=True)

    def open(self, eye):
        return self.enterContext(WallWindow(self.urls[f"front-{eye}"]))

    def assert_both_show(self, **keys):
        header = self.left.showing(**keys)
        other = self.right.frame(frame=header["frame"]).header
        self.right.wait(lambda: self.right.showing()["frame"] >= header["frame"])
        for key in "revision", "at_rest", "camera", "head":
            self.assertEqual(other[key], header[key])
        return header

    def move_head(self, x):
        self.editor.send("head", position=[x, 0, 2])
        return {"position": [x, 0, 2], "orientation": None}

    @on_one_rank
    def test_a_screens_token_changes_nothing_and_a_watchers_opens_no_screen(self):
        for kind, keys in ("edit", {"add": BALL}), ("drive", {"driving": True}), ("scene", {}):
            with self.assertRaisesRegex(RefusedError, "only shows"):
                self.left.request(kind, **keys)
        self.left.send("head", position=[0, 0, 1])
        self.assertIn("only shows", self.left.expect("error")["text"])
        token = self.urls["front-left"].partition("token=")[2]
        watching = self.server.url_at(token=self.editor.welcome["view_token"])
        for url in self.server.url_at(token=token), watching + "&screen=front-left":
            with self.assertRaises(WebSocketBadStatusException):
                WallWindow(url)
        with Client(watching) as watcher:
            with self.assertRaisesRegex(RefusedError, "viewing only"):
                watcher.request("drive", driving=True)
            watcher.send("head", position=[0, 0, 1])
            self.assertIn("viewing only", watcher.expect("error")["text"])

    def test_only_the_newest_head_counts_and_a_bad_one_does_not(self):
        before = self.left.showing()["frame"]
        for step in range(500):
            head = self.move_head(step / 1000)
        for bad in {"position": [1e9, 0, 0]}, {"position": [0, 0, 2], "orientation": [0] * 4}:
            self.editor.send("head", **bad)
            self.assertIn("head", self.editor.expect("error")["text"])
        self.assertLess(self.assert_both_show(head=head, at_rest=True)["frame"] - before, 250)
        self.editor.send("head", position=[0, 0])
        self.assertEqual(self.editor.wait(lambda: self.editor.close_code), 1008)

    @on_one_rank
    def test_the_example_sends_typed_poses_and_reports_bad_ones(self):
        said = subprocess.check_output(
            [sys.executable, SENDER, self.server.url],
            input=b"0.25, 0, 2, 0, 1, 0, 0\r\n\n1 2\n1e9 0 0\n",
            stderr=subprocess.STDOUT,
            timeout=PATIENCE,
        )
        self.assertRegex(said, b"(?s)not 3 or 7 numbers.*the head must be within")
        self.assert_both_show(head={"position": [0.25, 0, 2], "orientation": [0, 1, 0, 0]})

    def test_the_wall_has_the_camera_of_its_driver_alone(self):
        def assert_looks_from(camera):
            shown = self.assert_both_show(head=self.move_head(next(places)))
            self.assertEqual(shown["camera"]["position"], camera["position"])

        places = (step / 100 for step in range(-9, 0))
        with Client(self.server.url) as other:
            self.editor.view(SIZE, camera=FRONT)
            self.editor.request("drive", driving=True)
            other.frame(input=other.view(SIZE, camera=SIDE))
            assert_looks_from(FRONT)
            other.request("drive", driving=True)
            self.editor.request("drive", driving=False)
            assert_looks_from(SIDE)
            self.editor.messages.clear()
        while any(person["drives"] for person in self.editor.expect("clients")["clients"]):
            pass
        assert_looks_from(SIDE)
        self.editor.request("edit", set={"camera": FRONT})
        assert_looks_from(FRONT)

    def test_times_play_on_both_eyes_at_once_without_a_viewers_picture(self):
        before = len(self.left.swaps)
        self.editor.send("play", playing=True)
        self.left.wait(lambda: len({it["revision"] for _, it in self.left.swaps[before:]}) > 3)
        self.editor.send("play", playing=False)
        self.assert_both_show(at_rest=True)
        left, right = (
            {header["frame"]: header["revision"] for _, header in window.swaps}
            for window in (self.left, self.right)
        )
        self.assertEqual({left[frame] - right[frame] for frame in left.keys() & right}, {0})

    @on_one_rank
    def test_a_silent_window_is_left_behind_and_told_so(self):
        self.right.stalled = True
        self.left.showing(head=self.move_head(-0.5), at_rest=True)
        self.right.expect("blank")
        self.right = self.open("right")
        self.assertEqual(self.right.showing()["frame"], self.left.showing()["frame"])
