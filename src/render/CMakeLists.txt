weft_module(render USES data image SOURCES color_scale.cpp view.cpp)

foreach(part annotate cells deep lattice raster streaming volume)
  add_subdirectory(${part})
endforeach()
