"""For pvbatch: draws a scene file of weft's with one layer, on an OpenFOAM case.

The arguments are the scene, the PNG to write and a number of further frames, each turned 7 degrees,
whose median time in milliseconds is printed.
"""

import json
import statistics
import sys
import time
from pathlib import Path

from paraview import simple

scene = json.loads(Path(sys.argv[1]).read_text())
layer = scene["layers"][0]
field = layer.get("field") or layer["color"]

case = simple.OpenFOAMReader(FileName=scene["data"])
if (Path(scene["data"]).parent / "processor0").exists():
    case.CaseType = "Decomposed Case"
case.UpdatePipelineInformation()
case.MeshRegions, case.CellArrays, case.PointArrays = ["internalMesh"], [field], []
view = simple.CreateRenderView(
    ViewSize=scene["size"],
    ViewTime=simple.GetTimeKeeper().TimestepValues[-1],
    Background=scene["background"],
    UseColorPaletteForBackground=0,
    OrientationAxesVisibility=0,
)
case.UpdatePipeline(view.ViewTime)

shown = case
if layer["type"] == "slice":
    shown = simple.Slice(Input=case)
    shown.SliceType.Origin, shown.SliceType.Normal = layer["origin"], layer["normal"]
elif layer["type"] == "isosurface":
    shown = simple.Contour(Input=case, ContourBy=["POINTS", field], Isosurfaces=layer["values"])
display = simple.Show(shown, view)
simple.ColorBy(display, ("POINTS", field))
if layer["type"] == "volume":
    display.SetRepresentationType("Volume")
    simple.GetColorTransferFunction(field).RGBPoints = [x for s in layer["colormap"] for x in s]
    simple.GetOpacityTransferFunction(field).Points = [
        number for value, opacity in layer["opacity"] for number in (value, opacity, 0.5, 0)
    ]
    display.ScalarOpacityUnitDistance = layer["unit_distance"]
else:
    display.Opacity = layer.get("opacity", 1)

simple._DisableFirstRenderCameraReset()
camera = scene["camera"]
view.CameraPosition, view.CameraFocalPoint = camera["position"], camera["look_at"]
view.CameraViewUp, view.CameraViewAngle = camera["up"], camera["fov"]
simple.SaveScreenshot(sys.argv[2], view)

times = []
for _ in range(int(sys.argv[3])):
    view.GetActiveCamera().Azimuth(7)
    start = time.perf_counter()
    simple.Render(view)
    times.append(1000 * (time.perf_counter() - start))
print(statistics.median(times or [0]))
