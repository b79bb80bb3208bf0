if(NOT TARGET weft_plugin_dicom OR NOT TARGET weft_plugin_tiff)
  message(WARNING "The volume readers' tests need the DICOM and TIFF plugins and are left out")
  return()
endif()

weft_test(volume_readers USES io SOURCES
  dicom_codec_test.cpp
  dicom_test.cpp
  metaimage_test.cpp
  nifti_test.cpp
  nrrd_test.cpp
  raw_test.cpp
  reference_test.cpp
  tiff_test.cpp
)
add_dependencies(test_volume_readers weft_plugin_dicom weft_plugin_tiff)

# These write the compressed files that the tests read.
find_package(BZip2 REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(jpeg_2000 REQUIRED IMPORTED_TARGET libopenjp2)
find_library(DCMTK_dcmjpls_LIBRARY dcmjpls REQUIRED)
target_link_libraries(test_volume_readers PRIVATE BZip2::BZip2 TIFF::TIFF ZLIB::ZLIB weft_dcmtk
                      ${DCMTK_dcmjpls_LIBRARY} PkgConfig::jpeg_2000 nlohmann_json::nlohmann_json)
