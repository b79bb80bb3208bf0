"""VTK's readers of cells, cutters and contour filters. Import it only in a process of its own."""

from collections.abc import Callable
from pathlib import Path
from statistics import median

from vtkmodules.vtkCommonDataModel import vtkPlane
from vtkmodules.vtkFiltersCore import (
    vtk3DLinearGridPlaneCutter,
    vtkCellDataToPointData,
    vtkContour3DLinearGrid,
    vtkPlaneCutter,
)
from vtkmodules.vtkFiltersGeneral import vtkDataSetTriangleFilter
from vtkmodules.vtkIOGeometry import vtkOpenFOAMReader
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader, vtkXMLUnstructuredGridWriter

from foam_case import SLICE_NORMAL, SLICE_ORIGIN
from peer_vtk import VtkObject
from workloads import milliseconds


def read(case: Path, field: str) -> VtkObject:
    """Only the cells, and one field as it is stored."""
    if case.suffix == ".vtu":
        reader = vtkXMLUnstructuredGridReader(file_name=str(case))
        reader.Update()
        return reader.GetOutput()
    reader = vtkOpenFOAMReader(file_name=str(case), create_cell_to_point=False)
    reader.UpdateInformation()
    reader.DisableAllPatchArrays()
    reader.SetPatchArrayStatus("internalMesh", 1)
    reader.DisableAllCellArrays()
    reader.DisableAllPointArrays()
    (reader.SetPointArrayStatus if field == "T" else reader.SetCellArrayStatus)(field, 1)
    reader.UpdateTimeStep(1)
    return reader.GetOutput().GetBlock(0)


def output_of(algorithm: VtkObject, grid: VtkObject) -> VtkObject:
    algorithm.SetInputData(grid)
    algorithm.Update()
    return algorithm.GetOutputDataObject(0)


def write_vtu(case: Path, path: Path, tetrahedra: bool, raw: bool) -> None:
    """The cells and p. Unless raw, with the writer's defaults: zlib and base64."""
    grid = read(case, "p")
    if tetrahedra:
        grid = output_of(vtkDataSetTriangleFilter(), grid)
    writer = vtkXMLUnstructuredGridWriter(file_name=str(path), input_data=grid)
    if raw:
        writer.SetCompressorTypeToNone()
        writer.EncodeAppendedDataOff()
    writer.Write()


def slice_time(grid: VtkObject, repeats: int) -> float:
    """The faster of two cutters, each made anew so that nothing is kept from the last cut."""
    plane = vtkPlane(origin=SLICE_ORIGIN, normal=SLICE_NORMAL)
    cutters: list[Callable[[], VtkObject]] = [
        lambda: vtk3DLinearGridPlaneCutter(plane=plane, merge_points=False),
        lambda: vtkPlaneCutter(plane=plane, build_tree=False),
    ]
    return min(
        median(milliseconds(output_of, make(), grid) for _ in range(repeats)) for make in cutters
    )


def first_slice(case: Path) -> float:
    grids: list[VtkObject] = []
    return milliseconds(lambda: grids.append(read(case, "p"))) + slice_time(grids[0], 1)


def later_slice(case: Path, repeats: int) -> float:
    return slice_time(read(case, "p"), repeats)


def isosurface(case: Path, field: str, repeats: int) -> float:
    """With normals. A cell field is first averaged to the points."""
    grid = read(case, field)

    def contour() -> None:
        values = grid if field == "T" else output_of(vtkCellDataToPointData(), grid)
        values.GetPointData().SetActiveScalars(field)
        algorithm = vtkContour3DLinearGrid(merge_points=True, compute_normals=True)
        algorithm.SetValue(0, 0)
        if output_of(algorithm, values).GetNumberOfCells() == 0:
            raise RuntimeError(f"VTK found no isosurface of {field}")

    return median(milliseconds(contour) for _ in range(repeats))
