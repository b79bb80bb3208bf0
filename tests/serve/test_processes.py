"""The ranks as processes."""

import os
import signal
import time
import unittest
from pathlib import Path

from serve_process import PATIENCE, Server
from served import RANKS, ServedTest, start


class Processes(ServedTest):
    def test_idle_ranks_sleep(self):
        self.look(self.client, at_rest=True)
        self.assertEqual(len(self.server.ranks()), RANKS)
        before = self.server.cpu_seconds()
        time.sleep(0.5)
        self.assertLess(self.server.cpu_seconds() - before, 0.1 * RANKS)

    def stop_while_playing(self, receivers):
        """Gives the command's exit status."""
        with start() as server:
            ranks = server.ranks()
            client = self.connect(server.url)
            client.send("play", playing=True)
            self.look(client)
            for process in receivers(server):
                os.kill(process, signal.SIGINT)
            self.assertEqual(client.wait(lambda: client.close_code), 1001)
            status = server.process.wait(PATIENCE)
        self.assertFalse([rank for rank in ranks if Path(f"/proc/{rank}/exe").exists()])
        return status

    def test_ctrl_c_ends_all_ranks_with_status_0(self):
        self.assertEqual(self.stop_while_playing(Server.ranks), 0)

    @unittest.skipIf(RANKS == 1, "there is no launcher")
    def test_ctrl_c_at_the_launcher_says_goodbye_and_leaves_no_rank(self):
        # Its own status is then 1, whatever its ranks do.
        self.stop_while_playing(lambda server: [server.process.pid])

    @unittest.skipIf(RANKS == 1, "there is no other rank")
    def test_a_rank_that_cannot_finish_ends_all_the_same(self):
        with start() as server:
            environments = {rank: Path(f"/proc/{rank}/environ") for rank in server.ranks()}
            other = next(r for r, at in environments.items() if b"_RANK=1\0" in at.read_bytes())
            os.kill(other, signal.SIGTERM)
            server.process.wait(PATIENCE)
            self.assertFalse(Path(f"/proc/{other}/exe").exists())
