weft_module(extract USES data
  SOURCES
    cell_cases.cpp
    derived_fields.cpp
    fresh_memory.cpp
    grid_isosurface.cpp
    grid_planes.cpp
    grid_probe.cpp
    mesh_surfaces.cpp
    neighbourhood.cpp
    surface_builder.cpp
  KERNELS
    carry.kernel.cpp
    isosurface_tiles.kernel.cpp
    isosurface_voxels.kernel.cpp
    neighbourhood.kernel.cpp
    plane.kernel.cpp
)
