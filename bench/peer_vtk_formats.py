"""VTK's writers and readers of each format. Import it only in a process of its own."""

from pathlib import Path
from statistics import median

import numpy as np
from vtkmodules import (
    vtkIOEnSight,
    vtkIOExodus,
    vtkIOGeometry,
    vtkIOHDF,
    vtkIOImage,
    vtkIOLegacy,
    vtkIOParallel,
    vtkIOPLY,
    vtkIOXML,
)
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData

from breadth_features import ISOVALUE
from peer_vtk import VtkObject
from peer_vtk_breadth import contour, outside_of, read, with_only
from workloads import Array, milliseconds

# By the end of the file's name: the writer with its defaults but for binary, and the reader.
TOOLS = {
    "vti": (vtkIOXML.vtkXMLImageDataWriter, vtkIOXML.vtkXMLImageDataReader),
    "mha": (vtkIOImage.vtkMetaImageWriter, vtkIOImage.vtkMetaImageReader),
    "gz": (vtkIOImage.vtkNIFTIImageWriter, vtkIOImage.vtkNIFTIImageReader),
    "tif": (vtkIOImage.vtkTIFFWriter, vtkIOImage.vtkTIFFReader),
    "vtp": (vtkIOXML.vtkXMLPolyDataWriter, vtkIOXML.vtkXMLPolyDataReader),
    "stl": (vtkIOGeometry.vtkSTLWriter, vtkIOGeometry.vtkSTLReader),
    "ply": (vtkIOPLY.vtkPLYWriter, vtkIOPLY.vtkPLYReader),
    "obj": (vtkIOGeometry.vtkOBJWriter, vtkIOGeometry.vtkOBJReader),
    "vtu": (vtkIOXML.vtkXMLUnstructuredGridWriter, vtkIOXML.vtkXMLUnstructuredGridReader),
    "vtk": (vtkIOLegacy.vtkDataSetWriter, vtkIOLegacy.vtkDataSetReader),
    "vtkhdf": (vtkIOHDF.vtkHDFWriter, vtkIOHDF.vtkHDFReader),
    "exo": (vtkIOExodus.vtkExodusIIWriter, vtkIOExodus.vtkExodusIIReader),
    "case": (vtkIOParallel.vtkEnSightWriter, vtkIOEnSight.vtkGenericEnSightReader),
}


def convert(source: Path, path: Path, as_mesh: bool) -> None:
    data = with_only(read(source, "s"), "s")
    writer = TOOLS[path.suffix[1:]][0]()
    writer.SetInputData(contour(data, ISOVALUE) if as_mesh else data)
    # The EnSight writer adds its process's number.
    writer.SetFileName(str(path).replace(".0.case", ".case"))
    if hasattr(writer, "SetFileTypeToBinary"):
        writer.SetFileTypeToBinary()
    writer.Write()
    if path.suffix == ".case":
        writer.WriteCaseFile(1)


def load(path: Path, to_surface: bool) -> None:
    reader = TOOLS[path.suffix[1:]][1]()
    (reader.SetCaseFileName if path.suffix == ".case" else reader.SetFileName)(str(path))
    if path.suffix == ".exo":
        reader.UpdateInformation()
        reader.SetAllArrayStatus(reader.NODAL, 1)
    reader.Update()
    data: VtkObject = reader.GetOutputDataObject(0)
    while data.IsA("vtkMultiBlockDataSet"):
        data = data.GetBlock(0)
    if (outside_of(data) if to_surface else data).GetNumberOfCells() == 0:
        raise RuntimeError(f"VTK read nothing from {path}")


def load_time(path: Path, to_surface: bool, repeats: int) -> float:
    return median(milliseconds(load, path, to_surface) for _ in range(repeats))


def png_time(pixels: Array, path: Path, repeats: int) -> float:
    """At zlib's fastest level that compresses."""
    height, width, channels = pixels.shape
    image = vtkImageData(dimensions=(width, height, 1))
    rows = np.ascontiguousarray(pixels[::-1]).reshape(-1, channels)
    image.GetPointData().SetScalars(numpy_to_vtk(rows))
    writer = vtkIOImage.vtkPNGWriter(file_name=str(path), input_data=image, compression_level=1)
    return median(milliseconds(writer.Write) for _ in range(repeats))
