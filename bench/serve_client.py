"""A client of `weft serve` by docs/protocol.md, for tests and benchmarks. It decodes no pixels."""

import copy
import itertools
import json
import struct
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import websocket

from serve_process import PATIENCE
from serve_proxy import hang_up, start_thread

Message = dict[str, Any]
Found = TypeVar("Found")
ABNORMAL_CLOSURE = 1006


class RefusedError(Exception):
    """The server answered a request with an `error`."""


@dataclass(frozen=True)
class Parcel:
    header: Message
    parts: dict[str, bytes]  # The last of each kind.
    length: int
    arrived: float


def unpacked(parcel: bytes) -> Parcel:
    at = 4 + int.from_bytes(parcel[:4], "little")
    header, parts = json.loads(parcel[4:at]), {}
    for part in header["parts"]:
        parts[part["kind"]] = parcel[at : at + part["bytes"]]
        at += part["bytes"]
    if at != len(parcel):
        raise RuntimeError(f"a parcel of {len(parcel)} bytes describes {at}")
    return Parcel(header, parts, at, time.monotonic())


def patched(state: Message, patch: list[Message]) -> Message:
    state = copy.deepcopy(state)
    for change in patch:
        keys = [key.replace("~1", "/").replace("~0", "~") for key in change["path"].split("/")[1:]]
        holder: Any = state
        for key in keys[:-1]:
            holder = holder[int(key) if isinstance(holder, list) else key]
        last: Any = keys[-1]
        if isinstance(holder, list):
            last = len(holder) if last == "-" else int(last)
        if change["op"] == "remove":
            del holder[last]
        elif change["op"] == "add" and isinstance(holder, list):
            holder.insert(last, change["value"])
        else:
            holder[last] = change["value"]
    return state


class Client:
    """Opens the WebSocket of the page at `url`. `options` are those of websocket-client.

    A thread takes in what comes, and acknowledges it unless `stalled`.
    """

    def __init__(self, url: str, **options: object) -> None:
        self.messages: list[Message] = []
        self.frames: list[Parcel] = []
        self.state: Message = {}
        self.received = 0
        self.stalled = False
        self.close_code: int | None = None
        self._parcels: dict[int, bytearray] = {}
        self._numbers = itertools.count(1)
        self._news = threading.Condition()
        address = url.replace("http", "ws", 1).replace("/?", "/ws?")
        self.socket = websocket.create_connection(
            address, http_no_proxy=["127.0.0.1", "localhost"], skip_utf8_validation=True, **options
        )
        self._reader = start_thread(self._read)
        self.welcome = self.expect("welcome")
        self.wait(lambda: "screen" in self.welcome or self.state.get("finished"))

    def send(self, kind: str, **keys: object) -> None:
        self.socket.send(json.dumps({"type": kind, **keys}))

    def wait(self, find: Callable[[], Found | None]) -> Found:
        """Gives the first result of `find` that is true."""
        with self._news:
            self._news.wait_for(lambda: find() or self.close_code, PATIENCE)
            if found := find():
                return found
        raise RuntimeError(f"waited in vain; closed: {self.close_code}; last: {self.messages[-3:]}")

    def wait_for_a_chunk(self) -> None:
        so_far = self.received
        self.wait(lambda: self.received > so_far)

    def expect(self, *kinds: str, **keys: object) -> Message:
        """Takes the first such message out of `messages`."""

        def matches(message: Message) -> bool:
            return message["type"] in kinds and keys.items() <= message.items()

        message = self.wait(lambda: next(filter(matches, self.messages), None))
        self.messages.remove(message)
        return message

    def request(self, kind: str, **keys: object) -> Any:  # noqa: ANN401
        number = next(self._numbers)
        self.send(kind, id=number, **keys)
        reply = self.expect("done", "error", id=number)
        if reply["type"] == "error":
            raise RefusedError(reply["text"])
        return reply.get("answer")

    def view(self, size: tuple[int, int], **keys: object) -> int:
        """Returns the number of this input."""
        number = next(self._numbers)
        self.send("view", input=number, size=size, **keys)
        return number

    def frame(self, **keys: object) -> Parcel:
        """The newest frame whose header has these values, once there is one."""
        return self.wait(
            lambda: next((f for f in self.frames[::-1] if keys.items() <= f.header.items()), None)
        )

    def close(self) -> None:
        """Vanishes without a word."""
        if self.socket.sock:
            hang_up(self.socket.sock)
        self._reader.join()
        self.socket.shutdown()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read(self) -> None:
        code = ABNORMAL_CLOSURE
        with suppress(OSError, websocket.WebSocketException):
            while (frame := self.socket.recv_frame()).opcode != websocket.ABNF.OPCODE_CLOSE:
                with self._news:
                    if frame.opcode == websocket.ABNF.OPCODE_BINARY:
                        self._take_chunk(frame.data)
                    elif frame.opcode == websocket.ABNF.OPCODE_TEXT:
                        self._take_text(json.loads(frame.data))
                    elif frame.opcode == websocket.ABNF.OPCODE_PING:
                        self.socket.pong(frame.data)
                    self._news.notify_all()
            code = int.from_bytes(frame.data[:2], "big")
            self.socket.send_close()
        with self._news:
            self.close_code = code
            self._news.notify_all()

    def _take_text(self, message: Message) -> None:
        if message["type"] == "state":
            self.state = message
        elif message["type"] == "state_change":
            self.state = patched(self.state, message["patch"])
        else:
            self.messages.append(message)
        if message["type"] == "drop":
            del self._parcels[message["parcel"]]

    def _take_chunk(self, chunk: bytes) -> None:
        self.received += len(chunk)
        if self.stalled:
            return
        self.send("received", bytes=self.received)
        number, length, offset = struct.unpack_from("<3I", chunk)
        so_far = self._parcels.setdefault(number, bytearray())
        if offset != len(so_far):
            raise RuntimeError(f"a chunk at {offset} follows {len(so_far)} bytes")
        so_far += chunk[12:]
        if len(so_far) < length:
            return
        self._take_parcel(unpacked(bytes(self._parcels.pop(number))))

    def _take_parcel(self, parcel: Parcel) -> None:
        if parcel.header["type"] == "picture":
            png = parcel.parts["png"]
            self.messages.append({"type": "done", "id": parcel.header["id"], "answer": png})
        else:
            self.frames.append(parcel)
            self.send("shown", frame=parcel.header["frame"], decode_ms=0)


class WallWindow(Client):
    """Opens a screen's URL, and answers the frame lock at once. It sends no pings."""

    def __init__(self, url: str) -> None:
        self.swaps: list[tuple[float, Message]] = []  # When, and the frame's header.
        super().__init__(url)

    def showing(self, **keys: object) -> Message:
        """The header of the frame that shows, once it has these values."""
        return self.wait(
            lambda: next((it for _, it in self.swaps[-1:] if keys.items() <= it.items()), None)
        )

    def _take_parcel(self, parcel: Parcel) -> None:
        self.frames.append(parcel)
        self.send("ready", frame=parcel.header["frame"])

    def _take_text(self, message: Message) -> None:
        if message["type"] != "swap":
            super()._take_text(message)
            return
        headers = (frame.header for frame in reversed(self.frames))
        shown = next(header for header in headers if header["frame"] == message["frame"])
        self.swaps.append((time.monotonic(), shown))
        self.send("swapped", frame=message["frame"])
