if(NOT TARGET weft_plugin_exodus OR NOT TARGET weft_plugin_cgns)
  message(WARNING "The grid readers' tests need the Exodus and CGNS plugins and are left out")
  return()
endif()

weft_test(grid_readers USES io SOURCES
  cgns_test.cpp
  ensight_test.cpp
  exodus_test.cpp
  reference_test.cpp
  vtkhdf_test.cpp
)
add_dependencies(test_grid_readers weft_plugin_cgns weft_plugin_exodus weft_plugin_vtkhdf)
target_link_libraries(test_grid_readers PRIVATE weft_hdf5_turn PkgConfig::netcdf weft_libcgns)
