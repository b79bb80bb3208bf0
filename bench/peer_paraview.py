"""For pvbatch: draws the file named first into the 1920x1080 PNG named second."""

import sys

from paraview import simple

source, picture = sys.argv[1:]
view = simple.CreateRenderView(ViewSize=[1920, 1080])
data = simple.OpenDataFile(source)
display = simple.Show(data, view)
if source.endswith(".nrrd"):
    simple.ColorBy(display, ("POINTS", data.PointData[0].Name))
    display.SetRepresentationType("Volume")
simple.ResetCamera(view)
simple.SaveScreenshot(picture, view)
