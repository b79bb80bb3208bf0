"""Clients that ask too much, and data that goes bad."""

import json
import os
import random
import time

import websocket

from serve_client import Client, RefusedError
from serve_process import PATIENCE, Server
from served import FOLDER, LAUNCHER, PROGRAM, ServedTest, on_one_rank


class Greed(ServedTest):
    def watch(self):
        return self.connect(self.server.url_at(token=self.client.welcome["view_token"]))

    @on_one_rank
    def test_changes_of_name_are_told_together(self):
        watcher = self.watch()
        for number in range(1000):
            watcher.send("settings", name=str(number))
        told = 1
        while self.client.expect("clients")["clients"][-1]["name"] != "999":
            told += 1
        self.assertLess(told, 200)

    @on_one_rank
    def test_watchers_leave_places_for_editors(self):
        with self.assertRaises(websocket.WebSocketBadStatusException):
            for _ in range(60):
                self.watch()
        self.look(self.connect())

    def test_a_picture_has_a_limit_on_its_samples(self):
        with self.assertRaisesRegex(RefusedError, "8 samples a pixel at most"):
            self.client.request("picture", size=(8192, 8192), samples=9)
        for _ in range(3):
            with self.assertRaisesRegex(RefusedError, "samples"):
                self.client.request("picture", size=(8, 8), samples=0)
        self.client.request("picture", size=(8, 8))

    @on_one_rank
    def test_a_client_that_acknowledges_but_never_reads_is_dropped(self):
        noise = FOLDER / "noise.nrrd"
        header = b"NRRD0004\ntype: uchar\ndimension: 3\nsizes: 200 200 2\nencoding: raw\n\n"
        noise.write_bytes(header + random.Random(1).randbytes(200 * 200 * 2))
        look = "--slice", "z=0.5", "--zoom", 1.5, "--colormap", "turbo"  # 2 MB a picture.
        with Server(PROGRAM, "serve", noise, *look) as server:
            address = server.url.replace("http", "ws", 1).replace("/?", "/ws?")
            deaf = websocket.create_connection(address, http_no_proxy=["127.0.0.1"])
            self.addCleanup(deaf.shutdown)
            picture = json.dumps({"type": "picture", "id": 1, "size": [1000, 1000], "samples": 1})
            end = time.monotonic() + PATIENCE
            with self.assertRaises(ConnectionError):
                while time.monotonic() < end:
                    deaf.send(picture)
                    deaf.send(json.dumps({"type": "received", "bytes": 1 << 50}))
                    time.sleep(0.005)
            self.look(self.connect(server.url))


class BadData(ServedTest):
    def test_a_step_that_is_damaged_brings_back_the_last_scene(self):
        raw, header = FOLDER / "steps.raw", FOLDER / "steps.nhdr"
        raw.write_bytes(bytes(range(128)))
        header.write_text(
            "NRRD0004\ntype: uchar\ndimension: 4\nsizes: 4 4 4 2\nencoding: raw\n"
            "kinds: space space space time\ndata file: steps.raw\n"
        )
        command = (*LAUNCHER, PROGRAM, "serve", header, "--time", 0, "--iso", 9, "--slice", "z=1")
        with Server(*command) as server, Client(server.url) as client:
            layers = client.state["layers"]
            os.truncate(raw, 64)
            client.send("edit", id=0, set={"time": 1, "layers": [{"type": "volume"}]})
            client.expect("error")
            client.request("edit", set={"background": "black"})
            self.look(client, at_rest=True)
            self.assertEqual(client.state["layers"], layers)
