"""Slow, dead and refused links, and names that look like markup."""

import json

from browser import Page
from case import MARKUP_FIELD, MARKUP_PATCH, ViewerCase, shared_browser
from program import serve

from serve_client import Client
from serve_proxy import Proxy

# The test beats the link's heart itself, and so need not wait for it.
MANUAL_BEATS = "window.setInterval = (work, ms) => { if (ms > 2000) window.beat = work; };"


class Links(ViewerCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.proxy = cls.enterClassContext(Proxy(cls.server.port))
        url = cls.server.url_at(cls.proxy.port)
        cls.page = cls.open_for_all(url, size=(760, 320), prelude=MANUAL_BEATS)

    def test_on_a_slow_link_the_view_follows_the_hand_and_ends_exact(self):
        page, proxy = self.reuse(), self.proxy
        self.addCleanup(vars(proxy).update, bits_a_second=float("inf"), round_trip=0)
        proxy.bits_a_second, proxy.round_trip = 1e6, 0.3
        page.drag(*[(100 + 4 * step, 100 + step) for step in range(15)])
        self.assert_shows_its_scene(page)
        statistics = page.get("viewport.statistics()")
        self.assertGreaterEqual(statistics["latencyMs"], 300)
        self.assertEqual(statistics["size"], page.get("viewport.size"))

    def test_a_quiet_link_stays_and_a_dead_one_is_replaced(self):
        page, leader = self.reuse(), self.enterContext(Client(self.server.url))
        followed = leader.welcome["client"]
        page.wait("connection.clients.some(it => it.id === arguments[0])", followed)
        page.run("connection.follow(arguments[0])", followed)
        client = page.get("connection.welcome.client")
        for _ in range(4):
            received = page.run("beat(), beat(); return connection.bytesReceived;")
            page.wait("connection.bytesReceived > arguments[0]", received)
        self.assertEqual(page.get("connection.isOpen && connection.welcome.client"), client)

        page.run("for (let count = 0; count < 6; ++count) beat();")
        page.wait("connection.welcome.client !== arguments[0]", client)
        page.wait(
            "connection.clients.some(it => it.id > arguments[0] && it.follows === arguments[1])",
            client,
            followed,
        )

    def test_a_token_that_no_longer_holds_is_reported(self):
        page = self.reuse()
        page.run("history.replaceState(null, '', location.href + '0'); connection.restart();")
        self.assertIn("token is missing or wrong", page.text("#banner.refused"))
        page.run("history.replaceState(null, '', location.href.slice(0, -1)); connection.open();")
        self.excuse_failed_connections(page)

    def test_a_client_too_many_is_told_so_and_gets_the_next_place(self):
        server = self.enterContext(serve("demo:8"))
        others = [self.enterContext(Client(server.url)) for _ in range(64)]
        page = Page(shared_browser(), server.url)
        self.addCleanup(page.close)
        self.assertIn("64 viewers already", page.text("#banner.full"))
        others[0].socket.send_close()
        page.wait("connection.isOpen && !document.getElementById('banner').innerText")
        self.excuse_failed_connections(page)

    def excuse_failed_connections(self, page):
        for error in page.errors():
            self.assertRegex(error, "WebSocket connection|Failed to load resource")

    def test_names_stay_text(self):
        facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 1\nvertex 1 0 1\nvertex 0 1 1\n"
        (self.folder / "wing.stl").write_text(
            f"solid {MARKUP_PATCH}\n{facet}endloop\nendfacet\nendsolid\n"
        )
        layers = [{"type": "slice", "color": MARKUP_FIELD}, {"type": "surface", "data": "wing.stl"}]
        scene = self.folder / "names.json"
        scene.write_text(json.dumps({**self.scene, "layers": layers}))
        page = self.open(self.enterContext(serve(scene)).url)

        self.assertIn(MARKUP_FIELD, page.text("#layers"))
        page.drag(page.place_of([-0.5, -0.5, 0]))
        self.assertIn(MARKUP_FIELD, page.text("#reading-values"))
        page.click(".layer[data-type=surface] .name")
        self.assertIn(MARKUP_PATCH, page.text("#layer-patches-list"))
        page.run("connection.settings({name: arguments[0]})", MARKUP_PATCH)
        page.click("#people")
        page.wait("document.getElementById('people-list').innerText.includes('<b>')")
        self.assertEqual(page.get("document.querySelectorAll('img, b').length"), 0)
