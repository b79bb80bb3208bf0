"""Runs weft: its server, and the commands that give the pictures to expect."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from serve_process import PATIENCE, Server


def command(*arguments, ranks=1):
    launcher = [os.environ.get("WEFT_LAUNCHER", "mpirun"), "-n", ranks] if ranks > 1 else []
    return [str(word) for word in (*launcher, os.environ["WEFT_PROGRAM"], *arguments)]


def pixels_of(file):
    with Image.open(file) as image:
        return np.asarray(image.convert("RGB")).astype(int)


def render(scene, *flags):
    """The picture of a scene file, or of a scene given as a dict."""
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(scene, dict):
            text, scene = json.dumps(scene), Path(folder, "scene.json")
            scene.write_text(text)
        picture = Path(folder, "picture.png")
        words = command("render", scene, *flags, "-q", "-o", picture)
        subprocess.check_output(words, timeout=PATIENCE)
        return pixels_of(picture)


def serve(*arguments, ranks=1):
    return Server(*command("serve", *arguments, ranks=ranks))
