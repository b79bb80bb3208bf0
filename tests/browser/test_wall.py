"""A wall of three real windows: one is delayed, one leaves and one joins."""

import io
import itertools
import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
from browser import Page
from case import ViewerCase, differing, shared_browser
from program import command, pixels_of

from serve_process import PATIENCE
from serve_proxy import Proxy

SENDER = Path(__file__).parents[2] / "examples/head_sender.py"
SCREEN = (200, 150)
NAMES = [f"wall-r1c{column}" for column in (1, 2, 3)]
DISPLAY = {
    "version": 1,
    "head": [0, 0, 2],
    "stereo": "anaglyph",
    "screens": [
        {
            "name": "wall",
            "grid": [3, 1],
            "resolution": SCREEN,
            "bezels": 0.01,
            "lower_left": [-0.6, -0.15, 0],
            "lower_right": [0.6, -0.15, 0],
            "upper_left": [-0.6, 0.15, 0],
        }
    ],
}
# From here, every screen has some of the floor.
NEAR = {"position": [0, -2.4, 2.4], "look_at": [0, -0.3, -0.4], "up": [0, 0, 1]}
# Each frame that is painted, and null where the server has gone on without the window.
RECORD = """window.log = [];
    addEventListener('DOMContentLoaded', () => {
      if (!window.weft) return;
      const note = frame => log.push([Date.now(), frame]);
      weft.screen.on('change', () => weft.screen.shown && note(weft.screen.shown.frame));
      weft.connection.on('blank', () => note(null));
    });"""
SHOWN = "weft.screen.shown"


def gaps_between(one, other):
    """The time from each frame in one log to the next frame in the other."""
    began = {frame: time for time, frame in reversed(other)}
    # On a busy machine a window may be dropped with a swap on its way.
    return [
        began[following] - time
        for (time, frame), (_, following) in itertools.pairwise(one)
        if frame and following == frame + 1 and following in began
    ]


class Wall(ViewerCase):
    @classmethod
    def write_scene(cls):
        (cls.folder / "wall.json").write_text(json.dumps(DISPLAY))
        cls.flags = ("--display", cls.folder / "wall.json")
        return super().write_scene()

    def open_screen(self, url):
        page = Page(shared_browser(), url, size=SCREEN, prelude=RECORD)
        self.addCleanup(page.close)
        page.wait(SHOWN)
        return page

    def let_frames_pass(self, page):
        page.wait("log.length >= arguments[0]", page.get("log.length") + 4)

    def assert_in_lock(self, *pages):
        """No window shows a frame before all in lock have shown the one before it."""
        for _ in range(20):
            self.let_frames_pass(pages[-1])
            logs = [page.get("log") for page in pages]
            gaps = [gaps_between(*two) for two in itertools.permutations(logs, 2)]
            self.assertEqual([gap for some in gaps for gap in some if gap < 0], [])
            if min(map(len, gaps)) >= 2:
                return
        self.fail("the windows show no frames in common")

    def test_windows_stay_in_lock_and_show_what_weft_render_writes(self):
        urls = self.server.screen_urls(3)
        prefix = "/user/ada"
        proxy = self.enterContext(Proxy(self.server.port, prefix=prefix))
        steady = self.open_screen(urls[NAMES[0]])
        delayed = self.open_screen(
            urls[NAMES[1]].replace(f":{self.server.port}/", f":{proxy.port}{prefix}/")
        )
        leaving = self.open_screen(urls[NAMES[2]])
        proxy.round_trip = 0.1
        sender = subprocess.Popen([sys.executable, SENDER, self.server.url, "--sway"])
        self.addCleanup(sender.kill)
        self.assert_in_lock(steady, delayed, leaving)

        leaving.driver.get("about:blank")
        self.let_frames_pass(steady)
        joining = leaving
        joining.driver.get(urls[NAMES[2]])
        pages = steady, delayed, joining
        self.assert_in_lock(*pages)

        # A link that stands still makes its window black, and the others go on.
        proxy.flowing.clear()
        delayed.wait(f"!{SHOWN}")
        self.assertEqual(self.screenshot(delayed)[:40].max(), 0)
        self.let_frames_pass(steady)
        last_stale = steady.get("Math.max(...log.map(it => it[1]))") - 1
        delayed.run("log = []")
        proxy.round_trip = 0
        proxy.flowing.set()
        self.let_frames_pass(delayed)
        self.assertGreater(min(frame for _, frame in delayed.get("log") if frame), last_stale)

        sender.send_signal(signal.SIGINT)
        self.assertEqual(sender.wait(PATIENCE), 0)

        driver = self.open(size=(760, 320))
        driver.click("#drive")
        driver.wait("document.querySelector('#drive[aria-pressed=true]')")
        driver.run("connection.restart(); viewport.setCamera(arguments[0]);", NEAR)
        scene, pictures = self.folder / "driven.json", self.folder / "out.png"
        scene.write_text(json.dumps(self.scene | {"camera": NEAR}))
        subprocess.check_output(command("render", scene, *self.flags, "-q", "-o", pictures))
        for page in pages:
            page.wait(
                f"{SHOWN}?.at_rest && {SHOWN}.head.position[0] === 0"
                f" && {SHOWN}.camera.position[1] === {NEAR['position'][1]}"
            )
        for name, page in zip(NAMES, pages, strict=True):
            expected = pixels_of(self.folder / f"out_{name}.png")
            self.assertGreater(differing(expected, expected[0, 0]), 0.02, "the picture is empty")
            np.testing.assert_array_equal(self.screenshot(page), expected)
            self.assertEqual(page.errors(), [])

    def screenshot(self, page):
        return pixels_of(io.BytesIO(page.screenshot()))
