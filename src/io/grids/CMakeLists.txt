target_sources(weft_io PRIVATE
  cell_builder.cpp
  ensight/case_file.cpp
  ensight/ensight_source.cpp
  ensight/geometry.cpp
  ensight/records.cpp
  ensight/values.cpp
  open_grids.cpp
  variables.cpp
)

# The serial HDF5, which is what the distributions' netCDF and libcgns stand on. Debian's plain
# `hdf5` names the MPI build where both are installed.
pkg_search_module(hdf5 IMPORTED_TARGET GLOBAL hdf5-serial hdf5)
if(NOT hdf5_FOUND)
  # Some builds, as by conda and by HDF5's own configure script, have no pkg-config file.
  find_package(HDF5 QUIET COMPONENTS C GLOBAL)
  if(NOT HDF5_FOUND OR HDF5_IS_PARALLEL)
    return()
  endif()
  add_library(PkgConfig::hdf5 ALIAS HDF5::HDF5)
endif()
add_library(weft_hdf5_turn STATIC hdf5_turn.cpp spin_alarm.cpp)
target_link_libraries(weft_hdf5_turn PUBLIC weft_io PkgConfig::hdf5)

weft_plugin(vtkhdf vtkhdf/block.cpp vtkhdf/hdf_node.cpp vtkhdf/partition.cpp
            vtkhdf/vtkhdf_source.cpp)
target_link_libraries(weft_plugin_vtkhdf PRIVATE weft_hdf5_turn)

pkg_check_modules(netcdf IMPORTED_TARGET GLOBAL netcdf)
if(netcdf_FOUND)
  weft_plugin(exodus exodus/classic_header.cpp exodus/exodus_file.cpp exodus/exodus_source.cpp
              exodus/netcdf_file.cpp exodus/sides.cpp)
  target_link_libraries(weft_plugin_exodus PRIVATE weft_hdf5_turn PkgConfig::netcdf)
endif()

find_path(CGNS_INCLUDE_DIR cgns_io.h)
find_library(CGNS_LIBRARY cgns)
if(CGNS_INCLUDE_DIR AND CGNS_LIBRARY)
  add_library(weft_libcgns INTERFACE)
  target_include_directories(weft_libcgns SYSTEM INTERFACE ${CGNS_INCLUDE_DIR})
  target_link_libraries(weft_libcgns INTERFACE ${CGNS_LIBRARY})
  weft_plugin(cgns cgns/boundaries.cpp cgns/cgns_node.cpp cgns/cgns_source.cpp cgns/elements.cpp
              cgns/zone.cpp)
  target_link_libraries(weft_plugin_cgns PRIVATE weft_hdf5_turn weft_libcgns)
endif()
