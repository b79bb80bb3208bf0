"""Runs weft: its server, and the commands that give the pictures to expect."""

import json
import os
import re
import signal
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
from PIL import Image

PATIENCE = 60


def command(*arguments, ranks=1):
    launcher = [os.environ.get("WEFT_LAUNCHER", "mpirun"), "-n", ranks] if ranks > 1 else []
    return [str(word) for word in (*launcher, os.environ["WEFT_PROGRAM"], *arguments)]


def pixels_of(file):
    with Image.open(file) as image:
        return np.asarray(image.convert("RGB")).astype(int)


def render(scene):
    """The picture of a scene file, or of a scene given as a dict."""
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(scene, dict):
            text, scene = json.dumps(scene), Path(folder, "scene.json")
            scene.write_text(text)
        picture = Path(folder, "picture.png")
        subprocess.check_output(command("render", scene, "-q", "-o", picture), timeout=PATIENCE)
        return pixels_of(picture)


class Server:
    """`weft serve` on a free port of the loopback interface."""

    def __init__(self, *arguments, ranks=1):
        self.process = subprocess.Popen(
            command("serve", *arguments, "--port", 0, "-q", ranks=ranks),
            stdout=subprocess.PIPE,
            text=True,
        )
        self.url = re.match(r"http\S+", self.process.stdout.readline())[0]
        self.port = urlsplit(self.url).port

    def url_at(self, port=None, prefix="", token=None):
        query = f"token={token}" if token else urlsplit(self.url).query
        return f"http://127.0.0.1:{port or self.port}{prefix}/?{query}"

    def close(self):
        self.process.send_signal(signal.SIGINT)
        try:
            self.process.communicate(timeout=PATIENCE)
        finally:
            self.process.kill()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
