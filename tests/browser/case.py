"""What the viewer's tests share: a small scene whose geometry is known, and one browser."""

import atexit
import functools
import json
import tempfile
import unittest
from pathlib import Path
from xml.sax.saxutils import quoteattr

import numpy as np
from browser import Browser, Page
from program import render, serve

MARKUP_FIELD = "<img src=x onerror=alert(1)>"
MARKUP_PATCH = "<b>wing</b>"
BALL = {"type": "isosurface", "field": "radius", "values": [0.5], "color": "ramp"}
FLOOR = {"type": "slice", "origin": [0, 0, -0.7], "normal": [0, 0, 1], "color": "radius"}
CAMERA = {"position": [0, -5, 2], "look_at": [0, 0, 0], "up": [0, 0, 1], "fov": 30}

# Views go unsent from then on, so whatever moves is the browser's own work.
HOLD_VIEWS = """const send = connection.send.bind(connection);
                connection.send = message => message.type === 'view' || send(message);"""
START_AFRESH = """delete connection.send;
                  delete connection.emit;
                  connection.settings({mode: 'auto', stereo: 0, h264: usesH264});
                  document.querySelector('[aria-label="Close the reading"]').click();
                  viewport.setHandles([]);
                  viewport.setCamera(arguments[0]);"""


def ramp(x, y, z):
    return x + 2 * y + 4 * z


def usual_fields(x, y, z):
    return {"radius": np.sqrt(x * x + y * y + z * z), "ramp": ramp(x, y, z), MARKUP_FIELD: x}


def write_cube(path, side=21, fields_at=usual_fields):
    z, y, x = np.meshgrid(*[np.linspace(-1, 1, side)] * 3, indexing="ij")
    arrays = "".join(
        f'<DataArray type="Float32" Name={quoteattr(name)} format="ascii" '
        f'NumberOfComponents="{values.size // x.size}">'
        f"{' '.join(map(str, values.flat))}</DataArray>"
        for name, values in fields_at(x, y, z).items()
    )
    extent = f"0 {side - 1} " * 3
    path.write_text(
        f'<VTKFile type="ImageData" version="1.0"><ImageData WholeExtent="{extent}" '
        f'Origin="-1 -1 -1" Spacing="{f"{2 / (side - 1)} " * 3}"><Piece Extent="{extent}">'
        f"<PointData>{arrays}</PointData></Piece></ImageData></VTKFile>"
    )


@functools.cache
def shared_browser():
    browser = Browser()
    atexit.register(browser.close)
    return browser


def differing(a, b, tolerance=2):
    """The share of pixels that differ."""
    return (np.abs(a - b).max(axis=2) > tolerance).mean()


class ViewerCase(unittest.TestCase):
    """Each test gets a ball over a floor, in a cube from -1 to 1."""

    ranks = 1
    flags = ()

    @classmethod
    def write_scene(cls):
        write_cube(cls.folder / "cube.vti")
        return {"data": str(cls.folder / "cube.vti"), "layers": [BALL, FLOOR]}

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        scene = cls.folder / "scene.json"
        cls.scene = cls.write_scene()
        scene.write_text(json.dumps(cls.scene))
        cls.server = cls.enterClassContext(serve(scene, *cls.flags, ranks=cls.ranks))

    @classmethod
    def open_for_all(cls, url=None, **options):
        """One page for all the tests of a class, as a page takes seconds to open."""
        page = Page(shared_browser(), url or cls.server.url, **options)
        cls.addClassCleanup(page.close)
        page.wait("connection.state?.layers.length && 'h264' in connection.chosenSettings")
        page.run("window.usesH264 = connection.chosenSettings.h264")
        return page

    def reuse(self, camera=CAMERA):
        """The class's `page`, as open() would give it."""
        self.addCleanup(lambda: self.assertEqual(self.page.errors(), []))
        self.page.run(START_AFRESH, camera)
        self.page.rest()
        return self.page

    def open(self, url=None, camera=CAMERA, **options):
        """A page at rest, without handles. It must log no error."""
        page = Page(shared_browser(), url or self.server.url, **options)
        self.addCleanup(page.close)
        self.addCleanup(lambda: self.assertEqual(page.errors(), []))
        page.wait("connection.state && connection.state.layers.length")
        if camera:
            page.run("viewport.setCamera(arguments[0])", camera)
        page.rest()
        return page

    def open_to_edit(self, **options):
        page = self.open(**options)
        self.addCleanup(page.request, type="edit", set={"layers": [BALL, FLOOR]})
        return page

    def saved_scene(self, page):
        return json.loads(page.request(type="scene"))

    def assert_same_picture(self, actual, expected):
        self.assertEqual(actual.shape, expected.shape)
        self.assertGreater(differing(expected, expected[0, 0]), 0.02, "the picture is empty")
        self.assertLessEqual(differing(actual, expected), 1e-4)

    def assert_shows_its_scene(self, page):
        page.rest()
        self.assert_same_picture(page.picture(), render(self.saved_scene(page)))

    def assert_near(self, actual, expected, tolerance):
        np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)
