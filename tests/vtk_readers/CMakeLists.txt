find_package(ZLIB REQUIRED)

weft_test(vtk_readers USES io SOURCES
  file_list_test.cpp
  grid_test.cpp
  legacy_test.cpp
  xml_image_test.cpp
  xml_poly_data_test.cpp
)
target_link_libraries(test_vtk_readers PRIVATE PkgConfig::vtk_plumbing ZLIB::ZLIB)
