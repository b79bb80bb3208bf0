"""What the server refuses, and that it goes on serving afterwards."""

import http.client
import json
import re
import shutil
import ssl
import subprocess
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from websocket import ABNF, WebSocketBadStatusException

from serve_client import RefusedError
from serve_proxy import Proxy
from served import BALL, DATA, FOLDER, SIZE, ServedTest, on_one_rank, start


def get(url, **headers):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc)
    connection.request("GET", url.partition(parts.netloc)[2], headers=headers)
    with connection.getresponse() as response:
        result = response.status, response.read().decode()
    connection.close()
    return result


@on_one_rank
class Access(ServedTest):
    def refusal(self, url=None, **options):
        with self.assertRaises(WebSocketBadStatusException) as caught:
            self.connect(url, **options)
        return caught.exception.status_code

    def test_it_listens_on_loopback_only(self):
        listening = "0A"
        rows = [
            line.split()
            for table in Path("/proc/net").glob("tcp*")
            for line in table.read_text().splitlines()
        ]
        port = f":{self.server.port:04X}"
        addresses = [row[1] for row in rows if row[1].endswith(port) and row[3] == listening]
        self.assertEqual(addresses, ["0100007F" + port])

    def test_every_request_needs_the_token(self):
        token = self.server.url.partition("token=")[2]
        files = urljoin(self.server.url, "files/{}/main.js")
        self.assertEqual(get(self.server.url)[0], 200)
        self.assertEqual(get(files.format(token))[0], 200)
        self.assertEqual(get(files.format(f"{token}/../.."))[0], 404)
        for wrong in ("", token[:-1], token + "0", "0" * len(token)):
            self.assertEqual(get(self.server.url_at(token=wrong))[0], 403)
            self.assertEqual(get(files.format(wrong))[0], 403)
            self.assertEqual(self.refusal(self.server.url_at(token=wrong)), 403)

    def test_host_and_origin_are_checked(self):
        self.assertEqual(get(self.server.url, Host="localhost:1234")[0], 200)
        self.assertEqual(get(self.server.url, Host="other.example")[0], 403)
        self.assertEqual(self.refusal(host="other.example", origin="http://other.example"), 403)
        for origin in ("http://other.example", "http://127.0.0.1:1", "null"):
            self.assertEqual(self.refusal(origin=origin), 403)

    def test_the_view_only_link_shows_but_cannot_change(self):
        watcher = self.connect(self.server.url_at(token=self.client.welcome["view_token"]))
        self.assertFalse(watcher.welcome["may_edit"])
        self.look(watcher)
        with self.assertRaisesRegex(RefusedError, "viewing only"):
            watcher.request("edit", remove=self.layer)
        watcher.send("play", playing=True)
        self.assertIn("viewing only", watcher.expect("error")["text"])
        self.assertEqual(watcher.state, self.client.state)
        self.assertNotIn(self.server.url.partition("token=")[2], json.dumps(watcher.welcome))

    def test_a_client_too_many_must_wait_for_a_place(self):
        def wait_for_clients(count):
            while len(self.client.expect("clients")["clients"]) != count:
                pass

        wait_for_clients(1)
        others = [self.connect() for _ in range(63)]
        self.assertEqual(self.refusal(), 503)
        wait_for_clients(64)
        others[0].close()
        wait_for_clients(63)
        self.look(self.connect())

    def test_it_works_under_a_path_prefix(self):
        proxy = self.enterContext(Proxy(self.server.port, prefix="/user/ada/proxy/8740"))
        for url in (
            self.server.url_at(proxy.port, "/user/ada/proxy/8740"),
            self.server.url_at(prefix="/node/7"),
        ):
            folder = urljoin(url, re.search(r'<base href="(.*?)"', get(url)[1])[1])
            self.assertEqual(get(urljoin(folder, "main.js"))[0], 200)
            self.look(self.connect(url))

    def test_it_speaks_tls(self):
        certificate, key = FOLDER / "certificate.pem", FOLDER / "key.pem"
        command = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256"
        names = "-subj /CN=weft -addext subjectAltName=IP:127.0.0.1"
        subprocess.check_output(
            [*command.split(), *names.split(), "-out", certificate, "-keyout", key],
            stderr=subprocess.STDOUT,
        )
        server = self.enterContext(start("--tls-cert", certificate, "--tls-key", key))
        self.assertTrue(server.url.startswith("https://"))
        with self.assertRaises((ConnectionError, http.client.HTTPException)):
            get(server.url)
        with self.assertRaises(ssl.SSLCertVerificationError):
            self.connect(server.url_at())
        self.look(self.connect(server.url_at(), sslopt={"ca_certs": certificate}), at_rest=True)


class BadInput(ServedTest):
    def test_a_malformed_message_closes_that_connection_only(self):
        for message in (
            "",
            "{",
            "[]",
            "[" * 100_000,
            '{"type": "dance"}',
            '{"type": "view", "input": 1}',
            '{"type": "view", "input": 1, "size": ["wide", 2]}',
            '{"type": "view", "input": 1, "size": [1e300, 2]}',
            '{"type": "edit", "id": 1, "set": 5}',
            '{"type": "received", "bytes": null}',
        ):
            with self.subTest(message[:60]):
                self.assertEqual(self.close_code_after(message), 1008)
        self.assertEqual(self.close_code_after(b"{}", ABNF.OPCODE_BINARY), 1008)
        self.look(self.client)

    def test_a_message_may_have_a_megabyte(self):
        ping = '{"type": "ping", "id": 99}'
        self.client.socket.send(ping.ljust(1 << 20))
        self.client.expect("done", id=99)
        # Its length is enough. The rest could meet a closed socket.
        other = self.connect()
        too_long = ABNF.create_frame(ping.ljust((1 << 20) + 1), ABNF.OPCODE_TEXT)
        other.socket.sock.sendall(too_long.format()[:100])
        self.assertEqual(other.wait(lambda: other.close_code), 1009)
        self.look(self.client)

    def close_code_after(self, *message):
        client = self.connect()
        client.socket.send(*message)
        return client.wait(lambda: client.close_code)

    def test_sizes_past_the_limits_are_refused(self):
        limits = self.client.welcome["limits"]
        side = limits["picture_side"]
        for size in ((side + 1, 1), (side, side), (0, 5), (-1, -1)):
            with self.assertRaisesRegex(RefusedError, "not possible"):
                self.client.request("picture", size=size)
        side = limits["view_side"]
        for size in ((1, side + 1), (side, side), (5, 0)):
            self.client.view(size)
            self.assertIn("not possible", self.client.expect("error")["text"])
        for size in ((1, 1), (side, 1), (3, 1001)):
            frame = self.look(self.client, size=size, at_rest=True)
            self.assertEqual(frame.header["size"], list(size))
        self.assertEqual(self.client.request("picture", size=SIZE)[:4], b"\x89PNG")

    def test_a_bad_edit_leaves_the_scene_as_it_was(self):
        picture = self.look(self.connect(), at_rest=True).parts["tiles"]
        scene = self.client.request("scene")
        for edit, word in (
            ({"layer": self.layer, "set": {"field": "<b>absent"}}, "<b>absent"),
            ({"layer": self.layer, "set": {"values": "high"}}, "values"),
            ({"layer": self.layer, "set": {"colour": "red"}}, "colour"),
            ({"remove": 12345}, "no longer"),
            ({"add": {"type": "hologram"}}, "hologram"),
            ({"set": {"layers": 3}}, "layers"),
            ({"set": {"time": "all"}}, "time"),
        ):
            with self.subTest(edit), self.assertRaisesRegex(RefusedError, word):
                self.client.request("edit", **edit)
        self.assertEqual(self.client.request("scene"), scene)
        self.assertEqual(self.look(self.connect(), at_rest=True).parts["tiles"], picture)

    def test_no_other_file_can_be_named(self):
        other = str(shutil.copy(DATA, FOLDER / "other.nrrd"))
        for data in (other, "other.nrrd", f"{DATA}/../other.nrrd", {"path": other}, f"{FOLDER}/*"):
            for edit in (
                {"set": {"data": data}},
                {"add": BALL | {"data": data}},
                {"layer": self.layer, "set": {"data": data}},
            ):
                with self.subTest(edit), self.assertRaisesRegex(RefusedError, "started with"):
                    self.client.request("edit", **edit)
        self.client.request("edit", add=BALL | {"data": self.client.state["data"][0]["spec"]})
