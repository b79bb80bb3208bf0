"""OSPRay 3, through its C interface. Use it only in a process of its own: nothing is released."""

import ctypes
import enum
from ctypes import c_char_p, c_int64, c_void_p
from pathlib import Path

import numpy as np

from workloads import (
    FOV,
    SURFACE_COLOR,
    UP,
    Array,
    Mesh,
    Timing,
    UnavailableError,
    View,
    Volume,
    time_frames,
)


class Kind(enum.IntEnum):
    """Values of OSPDataType."""

    BOOL = 250
    UCHAR = 2500
    INT = 4000
    UINT = 4500
    VEC3UI = 4502
    FLOAT = 6000
    VEC3F = 6002
    BOX1F = 10000
    DATA = 0x8000000 + 100
    GEOMETRIC_MODEL = DATA + 4
    INSTANCE = DATA + 8
    LIGHT = DATA + 9
    MATERIAL = DATA + 10
    TRANSFER_FUNCTION = DATA + 13
    VOLUMETRIC_MODEL = DATA + 15


FB_RGBA8 = FB_COLOR = 1
PIXEL_FILTER_POINT = 0
TASK_FINISHED = 100000

Parameter = tuple[Kind, object]


class Ospray:
    def __init__(self, prefix: Path) -> None:
        found = sorted(prefix.glob("lib*/libospray.so.3"))
        if not found:
            raise UnavailableError(f"OSPRay 3 is not in {prefix}: give --ospray")
        self.library = ctypes.CDLL(str(found[0]), ctypes.RTLD_GLOBAL)
        self.borrowed: list[Array] = []
        arguments = (c_char_p * 3)(b"bench", b"--osp:error-output=cerr", b"--osp:warn-as-error")
        if self.library.ospInit(ctypes.byref(ctypes.c_int(3)), arguments) != 0:
            raise UnavailableError("OSPRay did not start")

    def call(self, name: str, *arguments: object) -> c_void_p:
        function = getattr(self.library, f"osp{name}")
        function.restype = c_void_p
        return c_void_p(function(*arguments))

    def commit(self, target: c_void_p, **parameters: Parameter) -> c_void_p:
        for name, (kind, value) in parameters.items():
            if not isinstance(value, c_void_p):
                numbers = np.array(value, np.float32 if kind >= Kind.FLOAT else np.int32)
                value = ctypes.create_string_buffer(numbers.tobytes())
            self.call("SetParam", target, name.encode(), kind, ctypes.byref(value))
        self.call("Commit", target)
        return target

    def new(self, what: str, *arguments: object, **parameters: Parameter) -> c_void_p:
        return self.commit(self.call(f"New{what}", *arguments), **parameters)

    def share(self, kind: Kind, values: Array, shape: tuple[int, ...] = ()) -> Parameter:
        self.borrowed.append(values)
        counts = (*shape[::-1],) or (len(values), 1, 1)
        layout = [c_int64(number) for count in counts for number in (count, 0)]
        address = c_void_p(values.ctypes.data)
        return Kind.DATA, self.new("SharedData", address, kind, *layout, None, None)

    def list_of(self, kind: Kind, only: c_void_p) -> Parameter:
        return self.share(kind, np.array([only.value], np.uint64))

    def time(
        self,
        contents: dict[str, Parameter],
        view: View,
        frames: int,
        picture: Path,
        **how: Parameter,
    ) -> Timing:
        """The first frame commits the group, which builds its acceleration structure."""
        renderer = self.new(
            "Renderer",
            b"scivis",
            aoSamples=(Kind.INT, 0),
            shadows=(Kind.BOOL, False),
            pixelSamples=(Kind.INT, 1),
            pixelFilter=(Kind.UINT, PIXEL_FILTER_POINT),
            volumeSamplingRate=(Kind.FLOAT, 1),
        )
        width, height = view.size
        camera = self.new(
            "Camera", b"perspective", fovy=(Kind.FLOAT, FOV), aspect=(Kind.FLOAT, width / height)
        )
        target = self.new("FrameBuffer", width, height, FB_RGBA8, FB_COLOR)
        towards = np.subtract(view.look_at, view.position(0))
        light = self.new(
            "Light", b"distant", direction=(Kind.VEC3F, towards), intensity=(Kind.FLOAT, np.pi)
        )
        world = self.new("World", light=self.list_of(Kind.LIGHT, light), **how)

        def draw(frame: int) -> Array:
            if frame == 0:
                instance = self.new("Instance", self.new("Group", **contents, **how))
                self.commit(world, instance=self.list_of(Kind.INSTANCE, instance))
            self.commit(
                camera,
                position=(Kind.VEC3F, view.position(frame)),
                direction=(Kind.VEC3F, np.subtract(view.look_at, view.position(frame))),
                up=(Kind.VEC3F, UP),
            )
            self.call(
                "Wait", self.call("RenderFrame", target, renderer, camera, world), TASK_FINISHED
            )
            pixels = self.call("MapFrameBuffer", target, FB_COLOR)
            start = ctypes.cast(pixels, ctypes.POINTER(ctypes.c_uint8))
            return np.ctypeslib.as_array(start, (height, width, 4))

        return time_frames(draw, frames, picture)


def volume_frames(prefix: Path, volume: Volume, view: View, frames: int, picture: Path) -> Timing:
    ospray = Ospray(prefix)
    colors, opacities = np.array(volume.colors), np.array(volume.opacities)
    low, high = colors[0, 0], colors[-1, 0]
    # With one entry a unit, the table's corners lie exactly on those of 8-bit data.
    values = np.linspace(low, high, int(high - low) + 1 if volume.dtype == "u1" else 257)
    table = np.column_stack([np.interp(values, colors[:, 0], colors[:, c]) for c in (1, 2, 3)])
    # OSPRay takes an extinction coefficient.
    extinction = -np.log1p(-np.interp(values, opacities[:, 0], opacities[:, 1]))
    function = ospray.new(
        "TransferFunction",
        b"piecewiseLinear",
        color=ospray.share(Kind.VEC3F, table.astype(np.float32)),
        opacity=ospray.share(Kind.FLOAT, extinction.astype(np.float32)),
        value=(Kind.BOX1F, (low, high)),
    )
    kind = {"u1": Kind.UCHAR, "<f4": Kind.FLOAT}[volume.dtype]
    voxels = ospray.share(kind, volume.voxels(), volume.shape)
    grid = ospray.new("Volume", b"structuredRegular", data=voxels)
    model = ospray.new("VolumetricModel", grid, transferFunction=(Kind.TRANSFER_FUNCTION, function))
    return ospray.time(
        {"volume": ospray.list_of(Kind.VOLUMETRIC_MODEL, model)}, view, frames, picture
    )


def mesh_frames(
    prefix: Path, mesh: Mesh, view: View, frames: int, picture: Path, quick_build: bool
) -> Timing:
    ospray = Ospray(prefix)
    points, normals, triangles = mesh.arrays()
    # Embree reads 16 bytes at the last point.
    padded = np.vstack([points, points[:1]])
    arrays = {
        "vertex.position": ospray.share(Kind.VEC3F, padded[:-1]),
        "vertex.normal": ospray.share(Kind.VEC3F, normals),
        "index": ospray.share(Kind.VEC3UI, triangles),
    }
    material = ospray.new("Material", b"obj", kd=(Kind.VEC3F, SURFACE_COLOR))
    geometry = ospray.new("Geometry", b"mesh", **arrays)
    model = ospray.new("GeometricModel", geometry, material=(Kind.MATERIAL, material))
    contents = {"geometry": ospray.list_of(Kind.GEOMETRIC_MODEL, model)}
    return ospray.time(contents, view, frames, picture, dynamicScene=(Kind.BOOL, quick_build))
