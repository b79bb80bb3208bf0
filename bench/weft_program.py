"""weft, measured through its command line."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from workloads import BACKGROUND, FOV, SURFACE_COLOR, UP, Mesh, View, Volume

Json = dict[str, object]

# Open MPI otherwise refuses to start as root, or more ranks than cores.
MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
}


def run(*command: object) -> str:
    """Returns stdout. If the command fails, the error holds its stderr."""
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, env=os.environ | MPI_SETTINGS)
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(words)} ended with {done.returncode}:\n{done.stderr}")
    return done.stdout


def scene(data: Path, view: View, layer: Json) -> Json:
    camera: Json = {"position": view.position(0), "look_at": view.look_at, "up": UP, "fov": FOV}
    if view.orthographic:
        camera |= {"orthographic": True, "height": view.height}
    return {
        "version": 1,
        "data": str(data),
        "size": view.size,
        "samples": 1,
        "annotations": False,
        "background": BACKGROUND,
        "camera": camera,
        "layers": [layer],
    }


def volume_scene(volume: Volume, view: View) -> Json:
    layer: Json = {
        "type": "volume",
        "colormap": volume.colors,
        "opacity": volume.opacities,
        "unit_distance": 1,
        "step": volume.step,
        "shade": volume.shade,
    }
    return scene(volume.path, view, layer)


def mesh_scene(mesh: Mesh, view: View) -> Json:
    return scene(mesh.path, view, {"type": "surface", "color": SURFACE_COLOR})


def isosurface_scene(volume: Volume, view: View) -> Json:
    return scene(volume.path, view, {"type": "isosurface", "values": [0], "color": SURFACE_COLOR})


@dataclass(frozen=True)
class Weft:
    """Scenes and pictures are kept in `folder`, under the name of their case."""

    program: Path
    folder: Path

    def save(self, name: str, contents: Json) -> Path:
        path = self.folder / f"{name}.json"
        path.write_text(json.dumps(contents, indent=2))
        return path

    def render(self, name: str, contents: Json, device: str) -> Path:
        picture = self.folder / f"{name}.weft.png"
        run(self.program, "render", self.save(name, contents), "--device", device, "-o", picture)
        return picture

    def bench(self, name: str, contents: Json, device: str, frames: int) -> dict[str, float]:
        options = ["--device", device, "--frames", frames, "--json"]
        results: dict[str, float] = json.loads(
            run(self.program, "bench", self.save(name, contents), *options)
        )
        return results

    def peak_bytes(self, name: str, contents: Json, ranks: int) -> int:
        """The largest resident size of any rank, by GNU time."""
        log = self.folder / f"{name}.peaks"
        log.unlink(missing_ok=True)
        watched = ["mpirun", "-n", ranks, "time", "--format=%M", "--append", f"--output={log}"]
        options = ["--device", "cpu", "-o", self.folder / f"{name}.weft.png"]
        run(*watched, self.program, "render", self.save(name, contents), *options)
        return 1024 * max(map(int, log.read_text().split()))
