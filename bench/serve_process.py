"""Runs `weft serve` on a free port of the loopback interface, for tests and benchmarks."""

import itertools
import os
import signal
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

PATIENCE = 60
"""Seconds to wait for anything that should come at once."""


def descendants(process: int) -> list[int]:
    lists = Path(f"/proc/{process}/task").glob("*/children")
    children = [int(word) for path in lists for word in path.read_text().split()]
    return [each for child in children for each in (child, *descendants(child))]


class Server:
    """`command` is all that comes before the port, such as `mpirun -n 3 weft serve demo`."""

    def __init__(self, *command: object) -> None:
        words = [str(word) for word in (*command, "--port", 0, "-q")]
        self.process = subprocess.Popen(
            words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
        )
        assert self.process.stdout
        self.url: str = self.process.stdout.readline().strip()
        if not self.url.startswith("http"):
            self.close()
            raise RuntimeError(f"{' '.join(words)} ended with {self.process.returncode}")
        self.port = urlsplit(self.url).port or 0

    def screen_urls(self, count: int) -> dict[str, str]:
        """By their names. They can be read once."""
        assert self.process.stdout
        lines = (line.split() for line in self.process.stdout if line.startswith("Screen "))
        return {name.rstrip(":"): url for _, name, url in itertools.islice(lines, count)}

    def url_at(self, port: int | None = None, prefix: str = "", token: str | None = None) -> str:
        own = urlsplit(self.url)
        query = own.query if token is None else f"token={token}"
        return f"{own.scheme}://127.0.0.1:{port or self.port}{prefix}/?{query}"

    def ranks(self) -> list[int]:
        """Their process ids."""
        processes = [self.process.pid, *descendants(self.process.pid)]
        return [each for each in processes if Path(f"/proc/{each}/comm").read_text() == "weft\n"]

    def _total(self, *columns: int) -> int:
        """Of the ranks, in the columns of /proc/PID/stat as proc(5) numbers them."""
        rows = [Path(f"/proc/{rank}/stat").read_text().split() for rank in self.ranks()]
        return sum(int(row[column - 1]) for row in rows for column in columns)

    def cpu_seconds(self) -> float:
        return self._total(14, 15) / os.sysconf("SC_CLK_TCK")

    def resident_bytes(self) -> int:
        return self._total(24) * os.sysconf("SC_PAGE_SIZE")

    def close(self) -> None:
        """As by Ctrl-C, but past the launcher, which would take two seconds over it."""
        try:
            for rank in self.ranks() if self.process.poll() is None else []:
                os.kill(rank, signal.SIGINT)
        except OSError:  # A process or a thread ended meanwhile.
            self.process.send_signal(signal.SIGINT)
        try:
            self.process.communicate(timeout=PATIENCE)
        finally:
            self.process.kill()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
