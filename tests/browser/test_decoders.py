"""The browser's decoders of colour in motion, on the server's own frames."""

import base64
import io
from urllib.parse import urljoin

import numpy as np
from browser import Page
from case import CAMERA, ViewerCase, shared_browser
from program import pixels_of

from serve_client import Client

NEW_DECODER = """const [kind, name] = arguments;
    const module = await import(new URL(`decode/${kind}.js`, location.href));
    window.decoder = new module[name]();
    return kind === 'jpeg' || module.canDecodeH264();"""
DECODE = """const bytes = Uint8Array.from(atob(arguments[0]), letter => letter.charCodeAt(0));
    const picture = await decoder.decode(bytes, arguments[1]).catch(error => error.message);
    if (typeof picture === 'string') return {error: picture};
    const canvas = document.createElement('canvas');
    canvas.width = picture.displayWidth || picture.width;
    canvas.height = picture.displayHeight || picture.height;
    canvas.getContext('2d').drawImage(picture, 0, 0);
    picture.close();
    return {png: canvas.toDataURL().split(',')[1]};"""
HOLD_FRAMES = """VideoDecoder.prototype.decode = () => {};
    const wait = setTimeout;
    window.setTimeout = (work, ms, ...rest) => wait(work, ms / 100, ...rest);"""


class Decoders(ViewerCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        # A page that has the viewer's files at hand, but does not run it.
        token = cls.server.url.partition("token=")[2]
        cls.page = Page(shared_browser(), urljoin(cls.server.url, f"files/{token}/main.js"))
        cls.addClassCleanup(cls.page.close)

    def tearDown(self):
        self.assertEqual([error for error in self.page.errors() if "favicon" not in error], [])

    def begin(self, kind, name):
        self.kind = kind
        if not self.page.run(NEW_DECODER, kind, name):
            self.skipTest("this browser has no H.264")
        self.client = self.enterContext(Client(self.server.url))
        self.client.send("settings", h264=kind == "h264")
        self.client.request("edit", set={"annotations": False})
        self.client.wait(lambda: self.client.state["finished"])

    def next_part(self, size, step=0):
        camera = CAMERA | {"position": [step / 5, -5, 2]}
        frame = self.client.frame(input=self.client.view(size, camera=camera), at_rest=False)
        if self.kind not in frame.parts:
            self.skipTest("this build has no H.264 encoder")
        return frame.parts[self.kind]

    def decode(self, part, size):
        return self.page.run(DECODE, base64.b64encode(part).decode(), size)

    def assert_true_pictures(self):
        for size in (321, 243), (256, 144):
            for step in range(3):
                answer = self.decode(self.next_part(size, step), size)
                self.assertNotIn("error", answer)
            shown = pixels_of(io.BytesIO(base64.b64decode(answer["png"])))
            exact = pixels_of(io.BytesIO(self.client.request("picture", size=size, samples=1)))
            self.assertEqual(shown.shape, exact.shape)
            # A wrong matrix or range would shift whole areas.
            coloured = np.ptp(exact, axis=2) > 40
            self.assertLessEqual(np.median(np.abs(shown - exact)[coloured], axis=0).max(), 3)
            self.assertLessEqual(np.abs(shown - exact)[0, 0].max(), 2)

    def test_jpeg_tiles_give_true_pictures_and_cut_ones_an_error(self):
        self.begin("jpeg", "JpegDecoder")
        self.assert_true_pictures()
        self.assertIn("cut short", self.decode(self.next_part((64, 64))[:-1], (64, 64))["error"])

    def test_h264_gives_true_pictures_or_an_error_but_never_hangs(self):
        self.begin("h264", "H264Decoder")
        self.assert_true_pictures()
        size = (64, 64)
        key, delta = self.next_part(size), self.next_part(size, 1)
        self.assertIn("error", self.decode(key[:60], size))
        self.assertIn("without its key frame", self.decode(delta, size)["error"])
        self.assertIn("png", self.decode(key, size))
        self.page.run(HOLD_FRAMES)
        self.assertIn("gave no picture", self.decode(delta, size)["error"])
