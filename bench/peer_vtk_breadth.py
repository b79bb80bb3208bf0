"""VTK's way to each of breadth_features.py. Import it only in a process of its own."""

from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
from vtkmodules import vtkFiltersCore as core
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPiecewiseFunction, vtkPlane
from vtkmodules.vtkFiltersFlowPaths import vtkStreamTracer
from vtkmodules.vtkFiltersGeneral import vtkGradientFilter, vtkTableBasedClipDataSet
from vtkmodules.vtkFiltersGeometry import vtkGeometryFilter
from vtkmodules.vtkFiltersSources import vtkArrowSource, vtkLineSource
from vtkmodules.vtkIOXML import (
    vtkXMLDataSetWriter,
    vtkXMLImageDataReader,
    vtkXMLUnstructuredGridReader,
)
from vtkmodules.vtkRenderingCore import (
    vtkActor,
    vtkColorTransferFunction,
    vtkPolyDataMapper,
    vtkVolume,
)
from vtkmodules.vtkRenderingVolume import vtkFixedPointVolumeRayCastMapper

import breadth_features as features
from breadth_features import Feature
from peer_vtk import VtkObject, time_prop
from peer_vtk_cells import output_of
from workloads import SURFACE_COLOR, Array, Timing, View, milliseconds

POINTS, CELLS = 0, 1
# What is needed other than s alone. Each name is a letter.
ARRAYS = {"threshold": "sc", "Q": "v", "arrows": "v", "lines": "v", "tubes": "v"}


def add_array(attributes: VtkObject, name: str, values: Array) -> None:
    array = numpy_to_vtk(values.astype(np.float32), deep=True)
    array.SetName(name)
    attributes.AddArray(array)


def swirl(kind: str, side: int) -> VtkObject:
    """A scalar s and a vector v at the points, and s as c in the cells: bent hexahedra."""
    z, y, x = (axis.ravel() for axis in np.mgrid[:side, :side, :side].astype("f4") / (side - 1))
    data = vtkImageData(dimensions=(side,) * 3, spacing=(1 / (side - 1),) * 3)
    s = np.sin(11 * x + 3 * np.cos(5 * z)) * np.cos(8 * y - 2 * x) + 0.5 * np.sin(13 * z * y)
    v = [np.sin(9 * z) + np.cos(7 * y), np.sin(8 * x) + np.cos(9 * z), np.sin(7 * y + 3 * x)]
    add_array(data.GetPointData(), "s", s)
    add_array(data.GetPointData(), "v", np.stack(v, axis=1))
    add_array(data.GetCellData(), "c", s.reshape((side,) * 3)[1:, 1:, 1:].ravel())
    data.GetPointData().SetActiveScalars("s")
    if kind == "grid":
        return data
    cells = output_of(core.vtkAppendFilter(), data)
    cells.GetCells().ConvertTo32BitStorage()
    vtk_to_numpy(cells.GetCellTypes())[:] = 12
    corners = vtk_to_numpy(cells.GetCells().GetConnectivityArray()).reshape(-1, 8)
    corners[:] = corners[:, [0, 1, 3, 2, 4, 5, 7, 6]]
    vtk_to_numpy(cells.GetPoints().GetData())[:, 0] += 0.03 * np.sin(np.pi * x) * np.sin(6 * y)
    return cells


def write_swirl(kind: str, side: int, path: Path) -> None:
    writer = vtkXMLDataSetWriter(file_name=str(path), input_data=swirl(kind, side))
    writer.SetCompressorTypeToNone()
    writer.EncodeAppendedDataOff()
    writer.Write()


def with_only(data: VtkObject, *names: str) -> VtkObject:
    """Filters would carry every array along. The first is made the active one."""
    copy = data.NewInstance()
    copy.CopyStructure(data)
    for name in names:
        if name == "c":
            copy.GetCellData().AddArray(data.GetCellData().GetArray(name))
        else:
            copy.GetPointData().AddArray(data.GetPointData().GetArray(name))
    (
        copy.GetPointData().SetActiveVectors
        if names[0] == "v"
        else copy.GetPointData().SetActiveScalars
    )(names[0])
    return copy


def outside_of(data: VtkObject) -> VtkObject:
    return output_of(vtkGeometryFilter(), data)


def contour(data: VtkObject, value: float) -> VtkObject:
    is_grid = data.IsA("vtkImageData")
    algorithm = (
        core.vtkFlyingEdges3D() if is_grid else core.vtkContour3DLinearGrid(merge_points=True)
    )
    algorithm.SetComputeNormals(True)
    algorithm.SetValue(0, value)
    return output_of(algorithm, data)


def plane() -> VtkObject:
    return vtkPlane(origin=features.PLANE_ORIGIN, normal=features.PLANE_NORMAL)


def threshold(data: VtkObject) -> VtkObject:
    algorithm = core.vtkThreshold(lower_threshold=features.ISOVALUE, upper_threshold=9)
    algorithm.SetInputArrayToProcess(0, 0, 0, CELLS, "c")
    return outside_of(output_of(algorithm, with_only(data, "s", "c")))


def q_criterion(data: VtkObject) -> VtkObject:
    algorithm = vtkGradientFilter(compute_gradient=False, compute_q_criterion=True)
    algorithm.SetFasterApproximation(not data.IsA("vtkImageData"))
    algorithm.SetInputArrayToProcess(0, 0, 0, POINTS, "v")
    derived = output_of(algorithm, with_only(data, "v"))
    return contour(with_only(derived, "Q-criterion"), features.Q_VALUE)


def arrows(data: VtkObject) -> VtkObject:
    """On a lattice of 1000 places, and scaled by the longest vector."""
    data = with_only(data, "v")
    vectors = data.GetPointData().GetVectors()
    vectors.Modified()
    places = vtkImageData(dimensions=(10,) * 3, spacing=(0.1,) * 3, origin=(0.05,) * 3)
    glyphs, arrow = core.vtkGlyph3D(scale_factor=0.1 / vectors.GetRange(-1)[1]), vtkArrowSource()
    glyphs.SetScaleModeToScaleByVector()
    glyphs.SetSourceConnection(arrow.GetOutputPort())
    return output_of(glyphs, output_of(core.vtkProbeFilter(source_data=data), places))


def lines(data: VtkObject) -> VtkObject:
    """About as many steps as weft takes, at a mean speed of 1.6."""
    first, last = features.SEED_LINE
    seeds = vtkLineSource(point1=first, point2=last, resolution=features.SEEDS - 1)
    length = 1.6 * features.LINE_DURATION
    tracer = vtkStreamTracer(maximum_propagation=length, compute_vorticity=False)
    tracer.SetIntegratorTypeToRungeKutta4()
    tracer.SetIntegrationStepUnit(vtkStreamTracer.LENGTH_UNIT)
    tracer.SetInitialIntegrationStep(length / features.LINE_STEPS)
    tracer.SetSourceConnection(seeds.GetOutputPort())
    return output_of(tracer, with_only(data, "v"))


EXTRACTORS: dict[str, Callable[[VtkObject], VtkObject]] = {
    "surface": lambda data: outside_of(with_only(data, "s")),
    "slice": lambda data: output_of(
        core.vtkPlaneCutter(plane=plane(), build_tree=False), with_only(data, "s")
    ),
    "isosurface": lambda data: contour(with_only(data, "s"), features.ISOVALUE),
    "clip": lambda data: outside_of(
        output_of(
            vtkTableBasedClipDataSet(clip_function=plane(), inside_out=True), with_only(data, "s")
        )
    ),
    "threshold": threshold,
    "Q": q_criterion,
    "arrows": arrows,
    "lines": lines,
    "tubes": lambda data: output_of(
        core.vtkTubeFilter(radius=features.TUBE_RADIUS, number_of_sides=8), lines(data)
    ),
}


def actor_of(geometry: VtkObject, feature: Feature) -> VtkObject:
    mapper = vtkPolyDataMapper(input_data=geometry, static=True, scalar_range=(-1.5, 1.5))
    mapper.SetScalarVisibility(feature.geometry in ("surface", "slice", "clip", "threshold"))
    actor = vtkActor(mapper=mapper)
    actor.GetProperty().SetColor(SURFACE_COLOR)
    actor.GetProperty().SetOpacity(feature.look.get("opacity", 1))
    if "representation" in feature.look:
        actor.GetProperty().SetRepresentationToWireframe()
    return actor


def volume_of(data: VtkObject, feature: Feature) -> VtkObject:
    mapper = vtkFixedPointVolumeRayCastMapper(
        input_data=with_only(data, "s"),
        auto_adjust_sample_distances=False,
        lock_sample_distance_to_input_spacing=False,
        intermix_intersecting_geometry=False,
        sample_distance=data.GetSpacing()[0],
    )
    if "mode" in feature.look:
        mapper.SetBlendModeToMaximumIntensity()
    colors, opacities = vtkColorTransferFunction(), vtkPiecewiseFunction()
    for color in features.COLORS:
        colors.AddRGBPoint(*color)
    for opacity in features.OPACITIES:
        opacities.AddPoint(*opacity)
    prop = vtkVolume(mapper=mapper)
    look = prop.GetProperty()
    look.SetColor(colors)
    look.SetScalarOpacity(opacities)
    look.SetScalarOpacityUnitDistance(features.UNIT_DISTANCE)
    look.SetInterpolationTypeToLinear()
    look.SetShade("shade" in feature.look)
    return prop


def read(path: Path, *names: str) -> VtkObject:
    reader = (vtkXMLImageDataReader if path.suffix == ".vti" else vtkXMLUnstructuredGridReader)()
    reader.SetFileName(str(path))
    reader.UpdateInformation()
    for name in ("s", "v"):
        reader.SetPointArrayStatus(name, name in names)
    reader.SetCellArrayStatus("c", "c" in names)
    reader.Update()
    return reader.GetOutput()


def measure(
    path: Path, feature: Feature, view: View, frames: int, picture: Path
) -> tuple[float, Timing]:
    """The median time to extract, from data without links or locators; and those of pictures, of
    which the first counts from the file."""
    loaded: list[VtkObject] = []
    names = ARRAYS.get(feature.geometry, "s")
    reading = milliseconds(lambda: loaded.append(read(path, *names)))
    data = loaded[0]
    if feature.geometry == "volume":
        drawing = time_prop(volume_of(data, feature), view, False, frames, picture)
        return 0, Timing(reading + drawing.first, drawing.frame)
    made: list[VtkObject] = []
    extract = EXTRACTORS[feature.geometry]
    times = [milliseconds(lambda: made.append(extract(data))) for _ in range(min(frames, 3))]
    actor = actor_of(made[0], feature)
    drawing = time_prop(actor, view, False, frames, picture, feature.samples)
    return median(times), Timing(reading + times[0] + drawing.first, drawing.frame)
