import contextlib
import ctypes
import json
import os
import signal
import subprocess
import tempfile
import time
import unittest
import urllib.error
import urllib.request
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import weft
from render_cases import CASES, LAYERS, SMALL, VALUES, alone, check_same
from weft._arrays import View


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(contextlib.chdir(self.folder))


def write_volume(values, folder=Path()):
    """A header, and voxels in a file that only the header names."""
    values.tofile(folder / "voxels.raw")
    header = "NRRD0004\ntype: float\ndimension: 3\nsizes: 5 7 9\nendian: little\nencoding: raw\n"
    if not (folder / "v.nhdr").exists():
        (folder / "v.nhdr").write_text(header + "spacings: 1 1 1\ndata file: voxels.raw\n")


def bytes_read():
    return int(Path("/proc/self/io").read_text().split()[1])


class Scenes(InFolder):
    def test_cases_on_threads(self):
        for case in CASES:
            with self.subTest(case.__name__), ThreadPoolExecutor(3) as pool:
                ranks = weft.thread_ranks(3)
                list(pool.map(lambda me, run=case: run(me, me.rank, 3, self.folder), ranks))

    def test_every_form_of_a_scene_gives_the_commands_picture(self):
        (self.folder / "é d").mkdir()
        write_volume(VALUES, self.folder / "é d")
        keys = {"size": [64, 48], "annotations": False, "layers": LAYERS}
        Path("é d/S.JSON").write_text(json.dumps({"data": "v.nhdr", **keys}))
        command = [os.environ["WEFT_PROGRAM"], "render", "é d/S.JSON", "-o", "theirs.png"]
        subprocess.run(command, check=True, capture_output=True)
        with_numpy = {**keys, "data": Path("é d/v.nhdr"), "size": np.array([64, 48])}
        with_numpy["layers"] = (LAYERS[0], {"type": "isosurface", "values": [np.float32(2)]})
        for picture in (
            weft.render("é d/S.JSON"),
            weft.render(Path("é d/S.JSON"), size=(np.int64(64), 48)),
            weft.render(b"\xc3\xa9 d/v.nhdr", **keys),
            weft.render(with_numpy),
        ):
            self.assertEqual(picture.png(), Path("theirs.png").read_bytes())

    def test_files_are_read_again_only_when_they_change(self):
        big = np.zeros(1 << 16, np.float32)
        big.tofile("big.raw")
        scene = {"data": {"path": "big.raw", "dimensions": (64, 32, 32), "type": "float32"}}
        time.sleep(0.03)  # A file from this very tick of the clock is not trusted.
        weft.render(scene, **SMALL).save("beside.png")
        before = bytes_read()
        weft.render(scene, camera="top", **SMALL)
        self.assertLess(bytes_read() - before, big.nbytes / 8)

        for wait in (0, 0.03):
            for values in (VALUES, VALUES[::-1].copy()):
                write_volume(values)
                time.sleep(wait)
                check_same(weft.render("v.nhdr", **SMALL), alone("v.nhdr"))

    def test_a_relative_path_follows_the_working_folder(self):
        for name, values in ("a", VALUES), ("b", VALUES[::-1].copy()):
            Path(name).mkdir()
            write_volume(values, Path(name))
        time.sleep(0.03)
        for name in "ab":
            with contextlib.chdir(name):
                check_same(weft.render("v.nhdr", **SMALL), alone("v.nhdr"))

    def test_mistakes_are_named(self):
        for scene, keywords, words in (
            ("demo", {"sise": (4, 4)}, "size"),
            ("demo", {"thread": 2}, "mean 'threads'"),
            ("demo", {"threads": "two"}, "threads cannot be 'two'"),
            ("demo", {"step": -1}, "index from 0"),
            ("demo", {"camera": {"fov": np.nan}}, "JSON"),
            (b"\xff.nrrd", {}, r"cannot open \\xff.nrrd"),
            (3, {}, "not int"),
            (VALUES.astype(complex), {}, "real numbers"),
            (weft.Grid(VALUES, axes="zzx"), {}, "axes must"),
            (weft.Grid(VALUES, coordinates=(VALUES,) * 3), {}, "np.stack"),
            (weft.Cells(np.eye(4, 3), [[0, 1, 2, 3]]), {}, "need a shape"),
            (weft.Cells(np.eye(3), [[0, 1, 3]]), {}, "3"),
        ):
            with self.subTest(words), self.assertRaisesRegex(weft.Error, words):
                weft.render(scene, **keywords)

    def test_a_signal_ends_a_call_and_the_next_goes_ahead(self):
        self.addCleanup(signal.signal, signal.SIGALRM, signal.SIG_DFL)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        with weft.Renderer(threads=1, device="scalar") as renderer:
            renderer.render("demo:12", size=(8, 8))
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            with self.assertRaises(KeyboardInterrupt):
                renderer.render("demo:12", size=(320, 240), samples=64)
            picture = renderer.render("demo:12", size=(64, 48), annotations=False)
        check_same(picture, alone("demo:12"))


class Pictures(InFolder):
    def test_a_picture_is_the_callers_own_array(self):
        # The first few are handed over, and the rest copied.
        pictures = [weft.render("demo:12", background=(i / 8, 0, 0), **SMALL) for i in range(8)]
        weft.render("demo:12", **SMALL)[...] = 0
        weft.unload()
        assert_array_equal(
            [p[0, 0] for p in pictures], [(32 * i - (i > 4), 0, 0, 255) for i in range(8)]
        )
        first = pictures[0]
        self.assertIs(type(first.max()), np.uint8)
        self.assertIs(type(first > 0), np.ndarray)
        self.assertIsNone(first[0]._repr_png_())

    def test_a_poster_is_the_commands(self):
        # A ramp that fills the picture along its long side.
        layers = [{"type": "slice", "normal": [0, 1, 0], "color": "speed"}]
        for size, height in ((16400, 2), 1e-4), ((2, 16400), 1):
            camera = {"view": "-y", "orthographic": True, "height": height}
            scene = {"data": "demo:12", "size": size, "camera": camera, "layers": layers}
            Path("s.json").write_text(json.dumps(scene))
            command = [os.environ["WEFT_PROGRAM"], "render", "s.json", "-o", "theirs.png"]
            subprocess.run(command, check=True, capture_output=True)
            picture = weft.render(scene)
            self.assertGreater(len(np.unique(picture[..., 1])), 8)
            self.assertEqual(picture.png(), Path("theirs.png").read_bytes())

    def test_a_part_shows_and_saves_itself(self):
        part = weft.render("demo:12", **SMALL)[30:10:-1, ::2]
        part.save(Path("a.PNG"))
        png = part._repr_png_()
        self.assertEqual(png, Path("a.PNG").read_bytes())
        self.assertEqual(png, np.array(part).view(weft.Picture).png())
        self.assertEqual(png[12:24], b"IHDR" + (32).to_bytes(4) + (20).to_bytes(4))
        self.assertEqual(png[29:33], zlib.crc32(png[12:29]).to_bytes(4))
        self.assertRaisesRegex(weft.UsageError, "uint8", part[..., :3].save, "b.png")


class OnlyDlpack:
    def __init__(self, array, device=1):
        self.array, self.device = array, device

    def __dlpack__(self, **_):
        return self.array.__dlpack__()

    def __dlpack_device__(self):
        return self.device, 0


class Arrays(InFolder):
    def setUp(self):
        super().setUp()
        self.renderer = self.enterContext(weft.Renderer(device="cpu"))

    def test_every_layout_has_the_values_that_numpy_sees(self):
        rng = np.random.default_rng(5)
        whole = rng.integers(0, 100, (6, 5, 4, 3))
        places = np.indices(whole.shape[:3]).transpose(1, 2, 3, 0)[..., ::-1]
        for dtype in ("u1", "i2", ">i4", "i8", "f2", "f4", ">f8", "?"):
            order = rng.permutation(4)
            values = whole.astype(dtype)
            padded = np.repeat(values.transpose(order)[::-1], 2, 1).copy(rng.choice(["C", "F"]))
            grid = weft.Grid({"v": padded[::-1, ::2]}, axes="".join("zyxc"[i] for i in order))
            assert_allclose(self.renderer.probe(grid, places)["v"], values, err_msg=dtype)
        for array in (np.broadcast_to(whole[0, :, :, 0], (6, 5, 4)), whole[..., 0]):
            given = OnlyDlpack(array) if array.flags.writeable else array
            assert_allclose(self.renderer.probe(given, places)["values"], array)
        masked = np.ma.masked_greater(whole[..., 0], 50)
        self.assertLessEqual(self.renderer.info(masked)["fields"]["values"]["range"][1], 50)

    def test_strided_arrays_are_not_copied(self):
        for array in (VALUES, VALUES.T, VALUES[::-2, 1:, ::3]):
            for given in (array, OnlyDlpack(array)):
                view = View("a", given)
                view.as_numbers()
                self.assertEqual((view.address, view.strides), (array.ctypes.data, array.strides))

    def test_a_tensor_on_a_gpu_is_described_where_it_lies(self):
        array = VALUES[1:, ::2].T
        view = View("a", OnlyDlpack(array, device=2))
        found = view.on_gpu, view.address, view.dtype, view.shape, view.strides
        self.assertEqual(found, (True, array.ctypes.data, array.dtype, array.shape, array.strides))
        self.assertEqual(ctypes.c_float.from_address(view.address).value, array[0, 0, 0])

    def test_a_changed_array_is_drawn_as_it_is_now(self):
        values = VALUES.copy()
        weft.render(values, **SMALL)
        values[...] = VALUES[::-1]
        check_same(weft.render(values, **SMALL), alone(VALUES[::-1]))

    def test_a_mesh_takes_nothing_over_from_the_last_of_its_size(self):
        x, y, z = (np.arange(count, dtype=float) for count in (5, 7, 9))
        mirrored = [weft.Grid(VALUES, coordinates=(way * x, y, z)) for way in (1, -1)]
        parted = [
            [weft.Grid(VALUES, coordinates=(x + shift, y, z)) for shift in (0, far)]
            for far in (4, 9)
        ]
        for (first, second), kind in (mirrored, "volume"), (parted, "surface"):
            layers = [{"type": kind}]
            weft.render(first, layers=layers, **SMALL)
            check_same(weft.render(second, layers=layers, **SMALL), alone(second, layers=layers))

    def test_every_kind_of_block_interpolates_a_linear_field(self):
        x, y, z = np.array([0, 1, 3.0]), np.array([0, 2.0]), np.array([0, 1, 2, 4.0])
        points = np.stack(np.meshgrid(z, y, x, indexing="ij")[::-1], -1)
        corners = np.vstack([np.zeros(3), 4 * np.eye(3)])
        slope, place = np.array([1, 2, 3]), np.array([0.5, 0.5, 0.5])
        for data in (
            weft.Grid(points @ slope, coordinates=(x, y, z)),
            weft.Grid(points @ slope, coordinates=points),
            weft.Cells(corners, [[0, 1, 2, 3]], corners @ slope, shape="tetrahedron"),
            weft.Cells(corners, [0, 1, 2, 3], corners @ slope, starts=[0, 4], shape=[10]),
        ):
            assert_allclose(self.renderer.probe(data, place)["values"], 3, rtol=1e-5)

    def test_sites_lie_where_they_are_said_to(self):
        sites = np.indices((4, 3, 2)).reshape(3, -1).T
        lattice = weft.Sites(sites, sites[:, 0] * 1.0, origin=(10, 0, 0), spacing=2)
        found = self.renderer.probe(lattice, [[14, 2, 0]], interpolate=False)
        assert_allclose(found["values"], [2])

    def test_info_and_extract_agree_with_the_array(self):
        grid = weft.Grid(VALUES, origin=(1, 2, 3), spacing=2)
        info = self.renderer.info(grid)
        self.assertEqual((info["dimensions"], info["bounds"]), ([5, 7, 9], [1, 9, 2, 14, 3, 19]))
        assert_allclose(info["fields"]["values"]["range"], [VALUES.min(), VALUES.max()])
        self.renderer.extract(grid, "a.obj", layers=[{"type": "slice", "normal": [1, 0, 0]}])
        lines = Path("a.obj").read_text().splitlines()
        self.assertEqual({float(line.split()[1]) for line in lines if line[:2] == "v "}, {5})


def page_at(url):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(url, timeout=30) as answer:
        return answer.read()


class Serving(InFolder):
    def test_a_server_runs_beside_other_calls_until_it_is_closed(self):
        for scene in ("demo:8", VALUES):
            with weft.serve(scene, wait=False, port=0, device="cpu") as server:
                self.assertIn(b"<html", page_at(server.url))
                self.assertIn(server.url, server._repr_html_())
                self.assertIsNotNone(weft.render("demo:8", **SMALL))
            self.assertRaises(urllib.error.URLError, page_at, server.url)

    def test_a_scene_that_cannot_be_served_is_raised(self):
        self.assertRaisesRegex(weft.Error, "absent.nrrd", weft.serve, "absent.nrrd", port=0)
        with self.assertRaisesRegex(weft.UsageError, "65535"):
            weft.serve("demo:8", wait=False, port=1 << 16)

    def test_a_solver_serves_and_draws_what_it_holds(self):
        values = VALUES.astype(">f4")  # It is converted, and must still be seen to change.
        with weft.Situ(device="cpu") as situ:
            situ.hold("flow", weft.Grid(values, completeness="partial"))
            self.assertIn(b"<html", page_at(situ.serve("held:flow", port=0).url))
            self.assertFalse(any(situ.step(step, self.fail) for step in range(20)))
            values[...] = VALUES[::-1]
            picture = situ.render("held:flow", size=(64, 48), annotations=False)
            check_same(picture, alone(VALUES[::-1]))
            self.assertEqual(picture.completeness, "partial")
            situ.stop_serving()
            situ.release("flow")
            self.assertRaisesRegex(weft.Error, "flow", situ.write, "held:flow", "a.png")
