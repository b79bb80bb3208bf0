"""A day's work through the page's own controls, on one rank and on three."""

import io

import numpy as np
from case import CAMERA, ViewerCase, differing, ramp, shared_browser
from program import pixels_of, render

from serve_proxy import Proxy

SLICE = "connection.state.layers[1].layer"


class OneRank(ViewerCase):
    def test_drag_probe_edit_and_save(self):
        page = self.open_to_edit(camera=None)
        first = page.picture()
        self.assert_same_picture(first, render({**self.scene, "size": page.get("viewport.size")}))
        page.drag((100, 100), (120, 105), (150, 110))
        page.rest()
        self.assertGreater(differing(page.picture(), first), 0.1)
        self.probe_a_point_and_a_line(page)

        page.click(".layer[data-type=slice] .name")
        page.type("#layer-position", -0.6)
        page.wait(f"{SLICE}.origin[2] === -0.6")
        page.rest()
        page.drag(page.place_of([0.3, -1, -0.6]), page.place_of([0.3, -1, -0.2]))
        self.assert_near(page.wait(f"{SLICE}.origin[2] > -0.5 && {SLICE}.origin")[2], -0.2, 0.02)
        page.click("#handles-toggle")
        page.rest()
        shown = page.picture()

        page.click("#save", "#save-scene")
        scene = self.folder / "saved.json"
        scene.write_bytes(shared_browser().take_download("*.json"))
        self.assert_same_picture(shown, render(scene))
        page.click("#save", "#save-picture", "#picture-save")
        saved = pixels_of(io.BytesIO(shared_browser().take_download("*.png")))
        self.assert_same_picture(shown, saved)

    def probe_a_point_and_a_line(self, page):
        turned = page.get("viewport.camera")
        page.run("viewport.setCamera(arguments[0])", CAMERA)
        page.rest()
        point = [0.6, -0.5, -0.7]
        page.drag(page.place_of(point))
        lines = page.text("#reading-values").replace("\N{MINUS SIGN}", "-").splitlines()
        facts = dict(zip(lines[::2], lines[1::2], strict=True))
        position = [float(number) for number in facts["Position"].split(",")]
        self.assert_near(position, point, 0.03)
        self.assert_near(float(facts["ramp"]), ramp(*position), 1e-3)

        page.click(".layer[data-type=isosurface] .name", "#plot-toggle", "#plot-csv:enabled")
        rows = np.loadtxt(
            io.BytesIO(shared_browser().take_download("*.csv")), delimiter=",", skiprows=1
        )
        self.assertGreater(np.ptp(rows[:, 4]), 1)
        self.assert_near(rows[:, 4], ramp(*rows[:, 1:4].T), 1e-4)
        page.click("#plot-toggle", "[aria-label='Close the reading']")
        page.run("viewport.setCamera(arguments[0])", turned)


class ThreeRanks(OneRank):
    """With what concerns rank 0 alone, which is the same on any number."""

    ranks = 3

    def test_two_people_share_the_scene_and_one_follows(self):
        ada = self.open_to_edit()
        token = ada.get("connection.welcome.view_token")
        guest = self.open(self.server.url_at(token=token), size=(760, 320))
        ada.drag((100, 100), (160, 120))
        ada.click(".layer[data-type=isosurface] [id^=visible]")
        guest.wait("connection.state.layers[0].layer.visible === false")
        self.assertEqual(guest.get("viewport.camera"), CAMERA)
        self.assert_shows_its_scene(guest)

        self.assertEqual(guest.text("#view-only"), "View only")
        self.assertFalse(guest.find("[id^=visible]").is_enabled())
        refusal = guest.get("connection.request({type: 'edit', add: {}}).catch(it => it.message)")
        self.assertIn("viewing only", refusal)

        guest.click("#people", f"#follow-{ada.get('connection.welcome.client')}")
        ada.drag((100, 100), (60, 90))
        camera = ada.get("viewport.camera")
        guest.wait("String(viewport.camera.position) === String(arguments[0])", camera["position"])
        ada.run("connection.follow(arguments[0])", guest.get("connection.welcome.client"))
        ada.wait("connection.following === null")
        self.assertIn("following you", ada.text("#errors"))

        guest.wheel((50, 50), 100)
        guest.wait("document.getElementById('following').hidden")
        ada.wait("connection.clients.every(client => client.follows === null)")
        self.assertNotEqual(guest.get("viewport.camera"), camera)
        self.assertEqual(ada.get("viewport.camera"), camera)

    def test_reconnect_behind_a_path_prefix(self):
        prefix = "/user/ada/proxy/8740"
        proxy = self.enterContext(Proxy(self.server.port, prefix=prefix))
        page = self.open(self.server.url_at(proxy.port, prefix))
        page.run("connection.settings({name: 'Ada', mode: 'lossless'})")
        page.drag((100, 100), (150, 110))
        page.rest()
        camera, client = page.get("[viewport.camera, connection.welcome.client]")

        proxy.bits_a_second = 1e5
        page.run(
            """connection.request({type: 'picture', size: [800, 600]}).catch(({message}) => {
                 window.atTheLoss = [message, document.getElementById('banner').innerText];
               });"""
        )
        proxy.cut()
        proxy.bits_a_second = float("inf")
        rejection, banner = page.wait("window.atTheLoss")
        self.assertIn("lost", rejection)
        self.assertIn("Reconnecting", banner)
        page.wait("connection.welcome.client !== arguments[0]", client)
        page.wait("connection.clients.some(({name}) => name === 'Ada')")
        self.assertEqual(self.saved_scene(page)["camera"]["position"], camera["position"])
        page.drag((100, 100), (110, 110))
        self.assert_shows_its_scene(page)
        self.assertEqual(page.get("document.getElementById('banner').innerText"), "")
