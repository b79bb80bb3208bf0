"""The camera and the handles under a mouse, fingers and keys."""

import numpy as np
from browser import ALT, CTRL, SHIFT
from case import CAMERA, ViewerCase

ON_FLOOR = [0.7, -0.6, -0.7]


def bearings(page):
    """The eye's azimuth and elevation in degrees, and its distance."""
    camera = page.get("viewport.camera")
    x, y, z = arm = np.subtract(camera["position"], camera["look_at"])
    return np.array([*np.degrees(np.arctan2([y, z], [x, np.hypot(x, y)])), np.linalg.norm(arm)])


class Input(ViewerCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.page = cls.open_for_all()

    def setUp(self):
        self.reuse()

    def test_a_mouse_pans_zooms_and_sets_the_centre(self):
        page = self.page
        start = bearings(page)
        for how in {"button": "middle"}, {"modifiers": SHIFT}:
            place = page.place_of(ON_FLOOR)
            page.drag(place, place - 10, place - 25, **how)
            self.assert_near(page.place_of(ON_FLOOR), place - 25, 1)
            page.rest()
        self.assert_near(bearings(page), start, 1e-9)

        place = page.place_of(ON_FLOOR)
        for zoom in (
            lambda: page.wheel(place, -100),
            lambda: page.wheel(place, -15, modifiers=CTRL),
            lambda: page.drag(place, place - (0, 20), button="right"),
        ):
            before = bearings(page)[2]
            zoom()
            page.rest()
            self.assertLess(bearings(page)[2], 0.9 * before)
            self.assert_near(page.place_of(ON_FLOOR), place, 1)

        page.double_click(place)
        page.wait("viewport.atRest && viewport.camera.look_at[2] < -0.68")
        self.assert_near(page.get("viewport.camera.look_at"), ON_FLOOR, 0.03)
        self.assert_near(bearings(page)[:2], start[:2], 1e-9)

    def test_fingers_turn_pinch_and_pan(self):
        page = self.page
        start = bearings(page)
        page.touch([(100, 100)], [(120, 100)], [(140, 100)])
        page.rest()
        self.assertLess(bearings(page)[0], start[0] - 10)
        self.assert_near(bearings(page)[1:], start[1:], 1e-9)

        middle = page.place_of(ON_FLOOR)
        goal = middle - (40, 30)
        page.touch(
            [middle - (30, 0), np.add(middle, (30, 0))], [goal - (60, 0), np.add(goal, (60, 0))]
        )
        page.rest()
        self.assert_near(bearings(page)[2], start[2] / 2, 0.01)
        self.assert_near(page.place_of(ON_FLOOR), goal, 2)

    def test_keys_turn_zoom_and_pan(self):
        page = self.page
        self.assertIn("Arrow keys", page.find("[role=application]").accessible_name)
        page.run("viewport.canvas.focus()")
        start = bearings(page)
        for key in ("ArrowLeft",), ("ArrowLeft", ALT), ("ArrowDown",), ("+",), ("+",), ("-",):
            page.key(*key)
        self.assert_near(bearings(page), start * (1, 1, 1 / 1.2) + (6, 5, 0), 1e-9)
        middle = page.place_of(CAMERA["look_at"])
        page.key("ArrowRight", SHIFT)
        self.assert_near(
            page.place_of(CAMERA["look_at"]), np.add(middle, (middle[1] / 10, 0)), 1e-6
        )

    def test_a_burst_of_input_is_one_view_and_the_last_camera_is_drawn(self):
        page = self.page
        views = page.run(
            """const views = [];
               const send = connection.send.bind(connection);
               connection.send = message => {
                 if (message.type === 'view') views.push(message);
                 send(message);
               };
               for (let step = 0; step < 30; ++step)
                 viewport.canvas.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowDown'}));
               for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
               return views;"""
        )
        self.assertEqual([view["camera"] for view in views], [page.get("viewport.camera")])
        self.assert_near(bearings(page)[:2], [-90, 89.9], 1e-6)
        self.assert_shows_its_scene(page)

    def test_a_finger_takes_a_handle_from_further_off_than_a_mouse(self):
        page = self.page
        page.run(
            """window.drags = [];
               viewport.on('handle', handle => drags.push(handle));
               viewport.setHandles([{id: 1, kind: 'line', from: [-1, 0, 0.7], to: [1, 0, 0.7]}]);"""
        )
        end = page.place_of([1, 0, 0.7])
        beside = np.add(end, (0, 15))
        for place, cursor in (end, "grab"), (beside, ""):
            page.mouse("mouseMoved", place)
            self.assertEqual(page.get("viewport.canvas.style.cursor"), cursor)
        page.touch([beside], [np.add(beside, (-20, 40))])
        last = page.wait("drags.find(handle => handle.final)")
        self.assert_near(page.place_of(last["to"]), np.add(end, (-20, 40)), 0.1)
        self.assertEqual(last["from"], [-1, 0, 0.7])
        self.assertEqual(page.get("viewport.camera"), CAMERA)
