weft_module(io USES data SOURCES
  input_file.cpp
  open_source.cpp
  opened_files.cpp
  plugin.cpp
)
target_link_libraries(weft_io PRIVATE ${CMAKE_DL_LIBS})

foreach(part demo listed foam grids held hemelb mesh movie picture series volume vtk)
  add_subdirectory(${part})
endforeach()
