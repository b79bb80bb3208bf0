"""A smoke wand, dragged through a flow that two ranks share."""

from case import ViewerCase, differing
from program import render

EMITTER = "connection.state.layers[0].layer.emitters[0][0]"
BEFORE, AFTER = [-0.8, 0, -0.5], [-0.8, 0, 0.5]
CAMERA = {"position": [0, -5, 0], "look_at": [0, 0, 0], "up": [0, 0, 1], "fov": 30}


class Wand(ViewerCase):
    ranks = 2

    @classmethod
    def write_scene(cls):
        data = cls.folder / "wind.vtk"
        header = (
            "# vtk DataFile Version 3.0\nwind\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 5 5 5\n"
            "ORIGIN -1 -1 -1\nSPACING 0.5 0.5 0.5\nPOINT_DATA 125\nVECTORS U float\n"
        )
        data.write_text(header + "1 0 0\n" * 125)
        smoke = {"type": "particles", "emitters": [[BEFORE]], "color": "red", "point_size": 12}
        smoke |= {"step": 0.002, "lifetime": 900, "steps": 300}
        return {"data": str(data), "layers": [smoke]}

    def test_drag_and_pause(self):
        page = self.open(camera=CAMERA)
        still = page.picture()
        self.assertLess(differing(still, render(self.saved_scene(page))), 1e-4)

        def has_smoke(picture, z):
            y = round(page.place_of([0, 0, z])[1])
            return (picture[y] == (255, 0, 0)).all(axis=1).any()

        page.click(".layer[data-type=particles] .name", "#layer-steps")
        page.wait("!viewport.atRest")
        page.drag(page.place_of(BEFORE), page.place_of([-0.8, 0, 0]), page.place_of(AFTER))
        self.assert_near(page.wait(f"{EMITTER}[2] > 0.4 && {EMITTER}"), AFTER, 0.05)
        page.run("window.seen = 0; viewport.on('frame', () => ++seen);")
        page.wait("seen > 3")
        page.click("#layer-steps", "#handles-toggle")
        page.wait("connection.state.layers[0].layer.steps > 300")
        page.rest()
        moved = page.picture()
        self.assertEqual([has_smoke(still, -0.5), has_smoke(still, 0.5)], [True, False])
        self.assertEqual([has_smoke(moved, -0.5), has_smoke(moved, 0.5)], [True, True])
