"""Frames, and several people at once."""

from serve_proxy import Proxy
from served import FRONT, RANKS, SIDE, SIZE, ServedTest, on_one_rank


class Frames(ServedTest):
    def test_motion_is_lossy_and_rest_is_exact(self):
        self.client.send("settings", statistics=True)
        moving = self.look(self.client, at_rest=False)
        self.assertLessEqual({"jpeg", "tiles"}, moving.parts.keys())
        self.assertEqual(len(moving.header["statistics"]["loads"]), RANKS)
        self.assertNotIn("jpeg", self.client.frame(at_rest=True).parts)

        self.client.send("settings", mode="lossless")
        self.assertNotIn("jpeg", self.look(self.client, SIDE, at_rest=False).parts)

    def test_h264_begins_with_a_key_frame_for_each_client_that_asks(self):
        for client in (self.client, self.connect()):
            client.send("settings", h264=True)
            frame = self.look(client, at_rest=False)
            if "h264" not in frame.parts:
                self.skipTest("this build has no H.264 encoder")
            self.assertEqual(frame.parts["h264"][:5], b"\0\0\0\1\x67")

    @on_one_rank
    def test_on_a_slow_link_views_are_skipped_and_the_last_one_is_shown(self):
        proxy = self.enterContext(Proxy(self.server.port, 1e6, 0.05))
        client = self.connect(self.server.url_at(proxy.port))
        for step in range(200):
            last = client.view(SIZE, camera=FRONT | {"position": [step, -20, 4]})
        frame = client.frame(input=last, at_rest=True)
        self.assertEqual(frame.header["camera"]["position"], [199, -20, 4])
        self.assertLess(len(client.frames), 50)

    @on_one_rank
    def test_motion_drops_a_frame_at_rest_that_is_on_its_way(self):
        proxy = self.enterContext(Proxy(self.server.port, 1e5))
        client = self.connect(self.server.url_at(proxy.port))
        client.send("settings", depth=False)
        self.client.request("edit", set={"annotations": False})
        self.look(client, size=(640, 480))
        client.wait_for_a_chunk()
        self.look(client, SIDE, at_rest=False)
        client.expect("drop")
        self.assertFalse(any(frame.header["at_rest"] for frame in client.frames[:2]))

    def test_play_loops_through_the_times(self):
        self.look(self.client)
        self.client.send("play", playing=True)
        for time in (1, 2, 0):
            self.client.wait(lambda time=time: self.client.state["time"] == time)
        self.client.send("play", playing=False)
        self.client.wait(lambda: not self.client.state["playing"])
        self.assertGreaterEqual(len({frame.header["revision"] for frame in self.client.frames}), 3)


class People(ServedTest):
    def test_they_share_the_scene_but_not_the_camera(self):
        other = self.connect()
        self.look(self.client, FRONT, at_rest=True)
        self.look(other, SIDE, (90, 70), at_rest=True)
        added = other.request("edit", add={"type": "slice"})["layer"]
        self.client.wait(lambda: self.client.state["layers"][-1]["id"] == added)
        for client, camera, size in ((self.client, FRONT, SIZE), (other, SIDE, (90, 70))):
            header = client.frame(revision=other.state["revision"], at_rest=True).header
            self.assertEqual(header["camera"]["position"], camera["position"])
            self.assertEqual(header["size"], list(size))

    def test_a_follower_has_the_camera_of_its_leader_until_that_leaves(self):
        def sees(camera):
            self.client.wait(
                lambda: self.client.frames[-1].header["camera"]["position"] == camera["position"]
            )

        leader = self.connect()
        self.look(self.client, FRONT)
        self.look(leader, SIDE)
        self.client.request("follow", client=leader.welcome["client"])
        sees(SIDE)
        above = FRONT | {"position": [4, -20, 20]}
        self.look(leader, above)
        sees(above)

        leader.send("follow", client=self.client.welcome["client"])
        self.assertIn("following you", leader.expect("error")["text"])
        self.client.messages.clear()
        leader.close()
        while any(person["follows"] for person in self.client.expect("clients")["clients"]):
            pass
        self.assertEqual(self.look(self.client).header["camera"]["position"], FRONT["position"])

    def test_a_stalled_or_vanished_client_holds_up_nobody(self):
        stalled = self.connect()
        stalled.stalled = True
        proxy = self.enterContext(Proxy(self.server.port))
        vanishing = self.connect(self.server.url_at(proxy.port))
        vanishing.view(SIZE)
        for step in range(20):
            stalled.view((640, 480), camera=SIDE | {"position": [30, step, 4]})
            self.client.request("edit", layer=self.layer, set={"values": [2 + step / 10]})
            self.look(self.client)
            if step == 10:
                vanishing.send("picture", id=1, size=(500, 500))
                proxy.cut()
        self.look(self.client, at_rest=True)
        self.assertLess(stalled.received, 100_000, "what it does not acknowledge is not piled up")
