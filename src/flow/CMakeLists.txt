weft_module(flow USES data
  SOURCES
    box_tree.cpp
    cell_domain.cpp
    defaults.cpp
    domain.cpp
    elements.cpp
    grid_domain.cpp
    patch_seeds.cpp
    polylines.cpp
    portals.cpp
    seeds.cpp
    sheet.cpp
    tracer.cpp
    tubes.cpp
  KERNELS
    advect.kernel.cpp
)
