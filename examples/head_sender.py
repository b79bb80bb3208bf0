"""Sends the pose of a tracked head to the wall of a running `weft serve --display`.

    my_tracker | python3 head_sender.py URL    # lines of "x y z" or "x y z qx qy qz qw"
    python3 head_sender.py URL --sway          # no tracker: the head moves from side to side

URL is the first that the server printed. It needs the package websocket-client.
"""

import argparse
import json
import math
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from urllib.parse import urlsplit

import websocket

POSES_A_SECOND = 60


def connect(url: str) -> websocket.WebSocket:
    page = urlsplit(url)
    address = page._replace(
        scheme=page.scheme.replace("http", "ws"), path=page.path.rstrip("/") + "/ws"
    )
    return websocket.create_connection(address.geturl(), http_no_proxy=["127.0.0.1", "localhost"])


def report_errors(link: websocket.WebSocket) -> None:
    """A client must read what it is sent, which also answers the server's pings."""
    with suppress(OSError, websocket.WebSocketException):
        while (text := link.recv()) and (message := json.loads(text))["type"] != "done":
            if message["type"] == "error":
                print(message["text"], file=sys.stderr)


def send_pose(link: websocket.WebSocket, pose: Sequence[float]) -> None:
    link.send(json.dumps({"type": "head", "position": pose[:3], "orientation": pose[3:] or None}))


def typed_poses() -> Iterator[list[float]]:
    for line in filter(str.strip, sys.stdin):
        with suppress(ValueError):
            pose = [float(word) for word in line.replace(",", " ").split()]
            if len(pose) in (3, 7) and all(map(math.isfinite, pose)):
                yield pose
                continue
        print(f"skipped, as it is not 3 or 7 numbers: {line.strip()!r}", file=sys.stderr)


def swaying(rest: Sequence[float], reach: float) -> Iterator[list[float]]:
    start = time.monotonic()
    while True:
        yield [rest[0] + reach * math.sin(2 * (time.monotonic() - start)), *rest[1:]]
        time.sleep(1 / POSES_A_SECOND)


def follow(link: websocket.WebSocket, sway: bool) -> None:
    welcome = json.loads(link.recv())
    if not welcome.get("may_edit") or "wall" not in welcome:
        sys.exit("Give the first URL of a server that was started with --display.")
    wall = welcome["wall"]
    reader = threading.Thread(target=report_errors, args=[link], daemon=True)
    reader.start()
    rest = wall["head"]["position"]
    with suppress(KeyboardInterrupt):
        for pose in swaying(rest, 5 * wall["eye_distance"]) if sway else typed_poses():
            send_pose(link, pose)
    if sway:
        send_pose(link, rest + (wall["head"]["orientation"] or []))
    # This asks for nothing, but its `done` comes after the errors of all poses.
    link.send(json.dumps({"type": "follow", "id": 1, "client": None}))
    reader.join()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("url", metavar="URL")
    parser.add_argument("--sway", action="store_true", help="until Ctrl-C")
    options = parser.parse_args()
    try:
        with closing(connect(options.url)) as link:
            follow(link, options.sway)
    except (OSError, ValueError, websocket.WebSocketException) as error:
        sys.exit(f"No link to the server: {error}")


if __name__ == "__main__":
    main()
