"""A slow link between two ports of the loopback interface, for tests and benchmarks."""

import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue

LOOPBACK = "127.0.0.1"
PACKET = 1448
NOT_FOUND = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"


def start_thread(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def hang_up(end: socket.socket, how: int = socket.SHUT_RDWR) -> None:
    with suppress(OSError):
        end.shutdown(how)


class Proxy:
    """Listens on `self.port`, and passes connections on to `port`.

    Each direction carries `bits_a_second` for all connections together, behind a queue without
    limit. That and `round_trip`, in seconds, may be changed at any time. Nothing arrives while
    `flowing` is clear. With a `prefix` such as "/user/ada", only paths below it are passed on,
    without it.
    """

    def __init__(
        self,
        port: int,
        bits_a_second: float = float("inf"),
        round_trip: float = 0,
        prefix: str = "",
    ) -> None:
        self.bits_a_second = bits_a_second
        self.round_trip = round_trip
        self.flowing = threading.Event()
        self.flowing.set()
        self._target = port
        self._prefix = prefix
        self._lock = threading.Lock()
        self._free_at = {"up": 0.0, "down": 0.0}
        self._ends: set[socket.socket] = set()
        self._listener = socket.create_server((LOOPBACK, 0))
        self.port: int = self._listener.getsockname()[1]
        start_thread(self._accept)

    def cut(self) -> None:
        """Breaks the open connections, and goes on taking new ones."""
        with self._lock:
            for end in self._ends:
                hang_up(end)

    def close(self) -> None:
        self.flowing.set()
        hang_up(self._listener)
        self.cut()

    def __enter__(self) -> "Proxy":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _accept(self) -> None:
        with self._listener, suppress(OSError):
            while True:
                start_thread(self._connect, self._listener.accept()[0])

    def _connect(self, near: socket.socket) -> None:
        with near, suppress(OSError), socket.create_connection((LOOPBACK, self._target)) as far:
            for end in (near, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with self._lock:
                self._ends |= {near, far}
            down = start_thread(self._carry, far, near, "down")
            self._carry(near, far, "up")
            down.join()
            with self._lock:
                self._ends -= {near, far}

    def _carry(self, source: socket.socket, sink: socket.socket, direction: str) -> None:
        on_the_way: SimpleQueue[tuple[float, bytes] | None] = SimpleQueue()
        delivery = start_thread(self._deliver, on_the_way, sink)
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if direction == "up" and data.startswith(b"GET "):
                    if not data.startswith(f"GET {self._prefix}/".encode()):
                        source.sendall(NOT_FOUND)
                        continue
                    data = data.replace(self._prefix.encode(), b"", 1)
                # A millisecond's worth at a time is as fine as sleeping can be.
                step = int(max(PACKET, min(self.bits_a_second / 8000, len(data))))
                for start in range(0, len(data), step):
                    piece = data[start : start + step]
                    on_the_way.put((self._arrival(len(piece), direction), piece))
        on_the_way.put(None)
        delivery.join()

    def _arrival(self, length: int, direction: str) -> float:
        with self._lock:
            start = max(self._free_at[direction], time.monotonic())
            self._free_at[direction] = start + 8 * length / self.bits_a_second
            return self._free_at[direction] + self.round_trip / 2

    def _deliver(
        self, on_the_way: SimpleQueue[tuple[float, bytes] | None], sink: socket.socket
    ) -> None:
        with suppress(OSError):
            for arrival, piece in iter(on_the_way.get, None):
                time.sleep(max(arrival - time.monotonic(), 0))
                self.flowing.wait()
                sink.sendall(piece)
        hang_up(sink, socket.SHUT_WR)
