"""VTK's ray casters, OpenGL renderer and flying edges. Import it only in a process of its own."""

import statistics
from pathlib import Path
from typing import Any

import vtkmodules.vtkRenderingOpenGL2
import vtkmodules.vtkRenderingVolumeOpenGL2  # noqa: F401 - both register the OpenGL classes
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints, vtkSMPTools, vtkUnsignedCharArray
from vtkmodules.vtkCommonDataModel import (
    vtkCellArray,
    vtkImageData,
    vtkPiecewiseFunction,
    vtkPolyData,
)
from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D
from vtkmodules.vtkRenderingCore import (
    vtkActor,
    vtkColorTransferFunction,
    vtkPolyDataMapper,
    vtkRenderer,
    vtkVolume,
)
from vtkmodules.vtkRenderingOpenGL2 import vtkEGLRenderWindow, vtkOSOpenGLRenderWindow
from vtkmodules.vtkRenderingVolume import (
    vtkFixedPointVolumeRayCastMapper,
    vtkGPUVolumeRayCastMapper,
)

from workloads import (
    BACKGROUND,
    FOV,
    SURFACE_COLOR,
    UP,
    Array,
    Mesh,
    Timing,
    UnavailableError,
    View,
    Volume,
    milliseconds,
    time_frames,
    write_ply,
)

VtkObject = Any

# VTK starts with one thread.
if not (vtkSMPTools.SetBackend("TBB") or vtkSMPTools.SetBackend("STDThread")):
    raise UnavailableError("this VTK has no threads")


def image_of(volume: Volume) -> VtkObject:
    image = vtkImageData()
    image.SetDimensions(volume.shape[::-1])
    image.SetSpacing(volume.spacing)
    image.GetPointData().SetScalars(numpy_to_vtk(volume.voxels().ravel()))
    return image


def open_window(view: View, on_gpu: bool, samples: int) -> VtkObject:
    window = vtkEGLRenderWindow() if on_gpu else vtkOSOpenGLRenderWindow()
    window.SetOffScreenRendering(True)
    window.SetMultiSamples(samples if samples > 1 else 0)
    window.SetSize(view.size)
    window.Render()
    wanted = "NVIDIA" if on_gpu else "llvmpipe"
    if wanted not in window.ReportCapabilities():
        raise UnavailableError(f"VTK's OpenGL does not run on {wanted}")
    return window


def time_prop(
    prop: VtkObject, view: View, on_gpu: bool, frames: int, picture: Path, samples: int = 1
) -> Timing:
    window, renderer, pixels = (
        open_window(view, on_gpu, samples),
        vtkRenderer(),
        vtkUnsignedCharArray(),
    )
    window.AddRenderer(renderer)
    renderer.SetBackground(BACKGROUND)
    renderer.AddViewProp(prop)
    renderer.SetUseDepthPeeling(prop.IsA("vtkActor"))
    renderer.SetMaximumNumberOfPeels(0)
    camera = renderer.GetActiveCamera()
    camera.SetFocalPoint(view.look_at)
    camera.SetViewUp(UP)
    camera.SetViewAngle(FOV)
    camera.SetParallelProjection(view.orthographic)
    camera.SetParallelScale(view.height / 2)
    width, height = view.size

    def draw(frame: int) -> Array:
        camera.SetPosition(view.position(frame))
        renderer.ResetCameraClippingRange()
        window.Render()
        window.GetRGBACharPixelData(0, 0, width - 1, height - 1, True, pixels)
        rows: Array = vtk_to_numpy(pixels).reshape(height, width, 4)
        return rows

    return time_frames(draw, frames, picture)


def volume_prop(volume: Volume, mapper: VtkObject) -> VtkObject:
    mapper.SetInputData(image_of(volume))
    mapper.SetAutoAdjustSampleDistances(False)
    mapper.SetLockSampleDistanceToInputSpacing(False)
    mapper.SetImageSampleDistance(1)
    mapper.SetSampleDistance(volume.step)
    colors, opacities = vtkColorTransferFunction(), vtkPiecewiseFunction()
    for color in volume.colors:
        colors.AddRGBPoint(*color)
    for opacity in volume.opacities:
        opacities.AddPoint(*opacity)
    prop = vtkVolume()
    prop.SetMapper(mapper)
    look = prop.GetProperty()
    look.SetColor(colors)
    look.SetScalarOpacity(opacities)
    look.SetScalarOpacityUnitDistance(1)
    look.SetInterpolationTypeToLinear()
    look.SetShade(volume.shade)
    return prop


def cpu_caster(volume: Volume, view: View, frames: int, picture: Path) -> Timing:
    mapper = vtkFixedPointVolumeRayCastMapper()
    mapper.SetIntermixIntersectingGeometry(False)
    return time_prop(volume_prop(volume, mapper), view, False, frames, picture)


def gpu_caster(volume: Volume, view: View, frames: int, picture: Path, on_gpu: bool) -> Timing:
    mapper = vtkGPUVolumeRayCastMapper()
    mapper.SetUseJittering(False)
    return time_prop(volume_prop(volume, mapper), view, on_gpu, frames, picture)


def opengl_mesh(mesh: Mesh, view: View, frames: int, picture: Path, on_gpu: bool) -> Timing:
    positions, normals, triangles = mesh.arrays()
    points, cells, surface = vtkPoints(), vtkCellArray(), vtkPolyData()
    points.SetData(numpy_to_vtk(positions))
    cells.SetData(3, numpy_to_vtk(triangles.ravel().astype("int64"), deep=True))
    surface.SetPoints(points)
    surface.SetPolys(cells)
    surface.GetPointData().SetNormals(numpy_to_vtk(normals))
    mapper, actor = vtkPolyDataMapper(), vtkActor()
    mapper.SetInputData(surface)
    mapper.SetStatic(True)
    actor.SetMapper(mapper)
    actor.GetProperty().SetColor(SURFACE_COLOR)
    return time_prop(actor, view, on_gpu, frames, picture)


def zero_surface(image: VtkObject) -> VtkObject:
    contour = vtkFlyingEdges3D()
    contour.SetInputData(image)
    contour.SetValue(0, 0)
    contour.SetComputeNormals(True)
    contour.SetComputeScalars(False)
    contour.Update()
    return contour.GetOutput()


def flying_edges(volume: Volume, repeats: int) -> tuple[float, int]:
    """Returns the median time and the number of triangles."""
    image = image_of(volume)
    kept: list[VtkObject] = []  # Freeing the result is no part of the time.
    times = []
    for _ in range(repeats):
        kept.clear()
        times.append(milliseconds(lambda: kept.append(zero_surface(image))))
    return statistics.median(times), kept[0].GetNumberOfCells()


def write_zero_surface(volume: Volume, path: Path) -> None:
    surface = zero_surface(image_of(volume))
    write_ply(
        path,
        vtk_to_numpy(surface.GetPoints().GetData()),
        vtk_to_numpy(surface.GetPointData().GetNormals()),
        vtk_to_numpy(surface.GetPolys().GetConnectivityArray()).reshape(-1, 3),
    )
