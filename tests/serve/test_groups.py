"""Several viewers, and a copy of the data on each rank."""

import unittest

from serve_client import Client
from served import FRONT, RANKS, SIDE, SIZE, start


def drawn_by(frame):
    loads = frame.header["statistics"]["loads"]
    return [rank for rank, load in enumerate(loads) if load["render_ms"] > 0]


@unittest.skipIf(RANKS != 3, "it needs three groups")
class Groups(unittest.TestCase):
    def test_viewers_are_drawn_side_by_side_each_by_its_own_group(self):
        server = self.enterContext(start("--decomposition", "time"))
        clients = []
        for camera in FRONT, SIDE:
            client = self.enterContext(Client(server.url))
            client.send("settings", statistics=True)
            client.wait(lambda client=client: client.state.get("finished"))
            alone = client.frame(input=client.view(SIZE, camera=camera), at_rest=True)
            self.assertEqual(alone.header["camera"]["position"], camera["position"])
            clients.append(client)

        # An edit outdates both pictures at once.
        seen = [len(client.frames) for client in clients]
        clients[0].request("edit", set={"background": [0, 0, 1]})
        for group, camera in enumerate((FRONT, SIDE)):
            client, first = clients[group], seen[group]
            frame = client.wait(lambda c=client, first=first: c.frames[first:])[0]
            self.assertEqual(drawn_by(frame), [group])
            self.assertEqual(frame.header["camera"]["position"], camera["position"])
