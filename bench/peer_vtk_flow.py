"""vtkStreamTracer, given the work that weft did. Import it only in a process of its own."""

from pathlib import Path
from statistics import median

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkFiltersCore import vtkStaticCleanUnstructuredGrid
from vtkmodules.vtkFiltersFlowPaths import vtkStreamTracer
from vtkmodules.vtkIOLegacy import vtkStructuredPointsReader
from vtkmodules.vtkIOParallel import vtkPOpenFOAMReader
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

from peer_vtk import VtkObject
from workloads import Array, milliseconds


def read(path: Path) -> VtkObject:
    """With U on the points, and no other field to interpolate."""
    if path.suffix == ".vtk":
        reader = vtkStructuredPointsReader(file_name=str(path))
        reader.Update()
        return reader.GetOutput()
    reader = vtkPOpenFOAMReader(file_name=str(path))
    reader.SetCaseType(0 if (path.parent / "processor0").exists() else 1)
    reader.UpdateInformation()
    reader.DisableAllCellArrays()
    reader.SetCellArrayStatus("U", 1)
    reader.UpdateTimeStep(1e30)
    joiner = vtkStaticCleanUnstructuredGrid(input_data=reader.GetOutput().GetBlock(0))
    joiner.Update()
    grid = joiner.GetOutput()
    grid.GetCellData().Initialize()
    grid.GetPointData().SetActiveVectors("U")
    return grid


def polylines(data: VtkObject) -> list[Array]:
    points = vtk_to_numpy(data.GetPoints().GetData()).astype(float)
    corners = vtk_to_numpy(data.GetLines().GetConnectivityArray())
    return list(np.split(points[corners], vtk_to_numpy(data.GetLines().GetOffsetsArray())[1:-1]))


def distances_along(line: Array) -> Array:
    return np.concatenate([[0], np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum()])


def gap(ours: Array, theirs: Array) -> float:
    """Between the shorter line's end and the other line at that length, as a share of it."""
    along = [distances_along(line) for line in (ours, theirs)]
    length = min(along[0][-1], along[1][-1])
    ends = [
        [np.interp(length, distances, axis) for axis in line.T]
        for distances, line in zip(along, (ours, theirs), strict=True)
    ]
    return float(np.linalg.norm(np.subtract(ends[0], ends[1])) / length)


def trace_like(data: Path, extracted: Path, repeats: int) -> tuple[int, int, float]:
    """weft's steps, VTK's, and its milliseconds with the faster of its two ways to find cells.

    VTK starts at the same seeds, with weft's mean step length and mean line length.
    """
    reader = vtkXMLPolyDataReader(file_name=str(extracted))
    reader.Update()
    ours = polylines(reader.GetOutput())
    steps = sum(len(line) - 1 for line in ours)
    length = sum(distances_along(line)[-1] for line in ours)
    seeds = vtkPolyData(points=vtkPoints(data=numpy_to_vtk([line[0] for line in ours], deep=True)))
    grid = read(data)

    def trace(interpolator: int) -> tuple[float, VtkObject]:
        fresh = grid.NewInstance()  # without the locator and links of an earlier run
        fresh.DeepCopy(grid)
        tracer = vtkStreamTracer(
            integrator_type=vtkStreamTracer.RUNGE_KUTTA4,
            integration_step_unit=vtkStreamTracer.LENGTH_UNIT,
            initial_integration_step=length / steps,
            maximum_propagation=length / len(ours),
            maximum_number_of_steps=1_000_000,
            compute_vorticity=False,
        )
        tracer.SetInterpolatorType(interpolator)
        tracer.SetInputData(fresh)
        tracer.SetSourceData(seeds)
        return milliseconds(tracer.Update), tracer.GetOutput()

    def figures(interpolator: int) -> tuple[int, float]:
        runs = [trace(interpolator) for _ in range(repeats)]
        traced = runs[0][1]
        theirs = polylines(traced)
        numbers = vtk_to_numpy(traced.GetCellData().GetArray("SeedIds"))
        typical = median(gap(ours[seed], line) for seed, line in zip(numbers, theirs, strict=True))
        their_steps = sum(len(line) - 1 for line in theirs)
        if typical > 0.01 or not 0.75 < their_steps / steps < 1.25:
            raise RuntimeError(
                f"VTK traced other lines: they end {typical:.1%} of their length away,"
                f" after {their_steps} steps against {steps}"
            )
        return their_steps, median(time for time, _ in runs)

    ways = (
        vtkStreamTracer.INTERPOLATOR_WITH_DATASET_POINT_LOCATOR,
        vtkStreamTracer.INTERPOLATOR_WITH_CELL_LOCATOR,
    )
    return steps, *max(map(figures, ways), key=lambda result: result[0] / result[1])
