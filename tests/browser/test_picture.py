"""What the viewport draws, at rest and between frames."""

import numpy as np
from browser import SHIFT
from case import CAMERA, HOLD_VIEWS, ViewerCase, differing
from program import render

SIZE = (800, 400)
NO_WEBGL = """const getContext = HTMLCanvasElement.prototype.getContext;
              HTMLCanvasElement.prototype.getContext = function(kind, options) {
                return kind.startsWith('webgl') ? null : getContext.call(this, kind, options);
              };"""
RECORD_PARTS = """window.kinds = new Set();
                  viewport.on('frame', ({parts}) => parts.forEach(({kind}) => kinds.add(kind)));"""
COUNT_OPEN_PICTURES = """
    window.openPictures = new Set();
    const note = picture => openPictures.add(picture) && picture;
    const create = createImageBitmap;
    window.createImageBitmap = (...given) => create(...given).then(note);
    window.VideoDecoder = class extends VideoDecoder {
      constructor({output, error}) { super({output: frame => output(note(frame)), error}); }
    };"""
BROKEN_H264 = "VideoDecoder.prototype.decode = () => { throw new Error('broken'); };"


def has_handle(picture, place):
    """Whether a handle's own blue is there, and not the faint one of a hidden part."""
    return np.abs(picture[int(place[1]), int(place[0])] - [26, 107, 242]).max() < 8


class Picture(ViewerCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.page = cls.open_for_all(size=SIZE, prelude=COUNT_OPEN_PICTURES)

    def test_follows_the_window_and_its_density_and_refits_as_weft_render_does(self):
        page = self.reuse(camera=None)
        self.addCleanup(page.resize, SIZE)
        page.resize((700, 300), density=2)
        page.wait("viewport.size[0] === 2 * viewport.canvas.clientWidth")
        page.rest()
        size = page.get("viewport.size")
        self.assert_same_picture(page.picture(), render({**self.scene, "size": size}))

    def test_a_reprojected_frame_is_close_to_the_true_one(self):
        for projection in ({}, {"orthographic": True, "height": 3}):
            with self.subTest(projection):
                page = self.reuse(camera={**CAMERA, **projection})
                before = page.picture()
                page.run(HOLD_VIEWS)
                page.drag((100, 100), (107, 104))  # About 5 degrees.
                page.drag((100, 100), (130, 100), modifiers=SHIFT)
                page.wheel((200, 200), -100)
                page.next_draw()
                truth = render({**self.saved_scene(page), "camera": page.get("viewport.camera")})
                self.assertGreater(differing(before, truth, 24), 0.15)
                self.assertLess(differing(page.picture(), truth, 24), 0.02)

    def test_handles_are_hidden_by_the_frames_depth(self):
        page = self.reuse()
        points = {"front": [0.2, -0.9, 0.3], "behind": [-0.3, 0.9, -0.3], "on": [0.8, -0.8, -0.7]}
        page.run(
            """viewport.setHandles(Object.entries(arguments[0]).map(
                   ([id, position]) => ({id, kind: 'point', position})));""",
            points,
        )

        def showing():
            page.next_draw()
            picture = page.picture()
            return {name for name, at in points.items() if has_handle(picture, page.place_of(at))}

        self.assertEqual(showing(), {"front", "on"})
        page.run(HOLD_VIEWS)
        for position, expected in ([-0.5, -5, 2], set()), ([-3, -4, 2], {"behind"}):
            page.run("viewport.setCamera(arguments[0])", {**CAMERA, "position": position})
            self.assertEqual(showing(), {"front", "on"} | expected)

    def test_it_draws_only_what_changed_and_survives_the_loss_of_its_context(self):
        page = self.reuse()
        before = page.picture()
        page.run(
            """const gl = viewport.canvas.getContext('webgl2');
               const clear = gl.clear.bind(gl);
               window.draws = 0;
               gl.clear = bits => (++draws, clear(bits));
               window.loser = gl.getExtension('WEBGL_lose_context');"""
        )
        page.mouse("mouseMoved", (100, 100))
        page.next_draw()
        self.assertEqual(page.get("draws"), 0)
        page.run(
            """viewport.canvas.addEventListener(
                   'webglcontextlost', () => setTimeout(() => loser.restoreContext()));
               loser.loseContext();"""
        )
        page.wait("draws > 0")
        self.assert_same_picture(page.picture(), before)

    def test_without_webgl_it_shows_plain_pictures_and_handles(self):
        page = self.open(prelude=NO_WEBGL)
        self.assertFalse(page.get("viewport.statistics().hybrid"))
        page.drag((100, 100), (140, 110))
        point = [0.8, -0.8, -0.7]
        page.rest()
        page.double_click(page.place_of(point))
        page.wait("viewport.camera.look_at[2] < -0.69")
        page.click("[aria-label='Close the reading']")
        self.assert_shows_its_scene(page)
        page.run(
            """viewport.on('handle', handle => window.dragged = handle);
               viewport.setHandles([{id: 1, kind: 'point', position: arguments[0]}]);""",
            point,
        )
        page.next_draw()
        place = page.place_of(point)
        self.assertTrue(has_handle(page.picture(), place))
        page.drag(place, place + 30)
        self.assert_near(page.place_of(page.get("dragged.position")), place + 30, 0.1)

    def test_stereo_frames_stand_side_by_side(self):
        page = self.reuse()
        page.run("connection.settings({stereo: 6})")
        page.rest()
        scene = self.saved_scene(page)
        width = scene["size"][0]
        self.assertEqual(page.get("viewport.canvas.width"), 2 * width)
        picture = page.picture()
        truth = render(scene, "--stereo", "side-by-side", "--eye-angle", 6)
        self.assertGreater(differing(truth[:, :width], truth[:, width:]), 0.05)
        self.assert_same_picture(picture[:, : 2 * width], truth)

    def test_each_stream_shows_the_scene_and_leaks_no_picture(self):
        page = self.reuse()
        page.run(
            """// Frames at rest are ignored, so the last one in motion stays.
               window.last = null;
               connection.on('frame', ({header}) => window.last = header);
               const emit = connection.emit.bind(connection);
               connection.emit = (name, detail) =>
                   name === 'frame' && detail.header.at_rest || emit(name, detail);"""
        )
        has_h264 = page.get("connection.chosenSettings.h264")
        for settings, kind in ({}, "h264"), ({"h264": False}, "jpeg"), ({"mode": "lossless"}, ""):
            with self.subTest(kind):
                page.run("connection.settings(arguments[0])", settings)
                for _ in range(4):
                    page.run("viewport.canvas.focus()")
                    page.key("ArrowLeft")
                    page.wait("String(last?.camera.position) === String(viewport.camera.position)")
                page.wait("viewport.statistics().encoder === last.statistics.encoder")
                kinds = {part["kind"] for part in page.get("last.parts")} - {"sticker", "tiles"}
                if kind != "h264" or has_h264:
                    self.assertEqual(kinds, {kind} - {""})
                self.assertLess(differing(page.picture(), render(self.saved_scene(page)), 24), 0.04)
        still_open = "[...openPictures].filter(it => it.width || it.displayWidth).length"
        self.assertLessEqual(page.get(still_open), 4, "only the stickers")

    def test_jpeg_takes_over_when_h264_fails(self):
        page = self.reuse()
        # A new connection has new decoders.
        self.addCleanup(page.run, "delete VideoDecoder.prototype.decode; connection.restart();")
        page.run(BROKEN_H264 + RECORD_PARTS)
        page.drag((100, 100), (140, 110))
        self.assert_shows_its_scene(page)
        self.assertEqual(page.get("[kinds.has('h264'), kinds.has('jpeg')]"), [False, True])
