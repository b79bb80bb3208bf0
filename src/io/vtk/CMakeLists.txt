pkg_check_modules(vtk_plumbing REQUIRED IMPORTED_TARGET GLOBAL
                  libcrypto libisal liblz4 liblzma pugixml)

target_sources(weft_io PRIVATE
  blanking.cpp
  data_set.cpp
  decompressor.cpp
  file_lists.cpp
  image_data.cpp
  legacy_file.cpp
  open_vtk.cpp
  piece_cells.cpp
  piece_checksums.cpp
  poly_data.cpp
  stored_bytes.cpp
  stored_values.cpp
  step_contents.cpp
  vtk_cells.cpp
  whole_arrays.cpp
  xml_data_sets.cpp
  xml_file.cpp
)
target_link_libraries(weft_io PRIVATE PkgConfig::vtk_plumbing)
