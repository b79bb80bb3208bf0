find_package(BZip2 REQUIRED)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
# Debian's NIFTIConfig.cmake names files that its packages do not hold.
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_library(NIFTI_LIBRARY nifti2 REQUIRED)

target_sources(weft_io PRIVATE
  array_cursor.cpp
  box_reader.cpp
  decoder.cpp
  file_names.cpp
  header_text.cpp
  metaimage.cpp
  nifti.cpp
  nrrd.cpp
  nrrd_axes.cpp
  placement.cpp
  raw.cpp
  slice_files.cpp
  stored_array.cpp
  voxel_copy.cpp
)
target_include_directories(weft_io SYSTEM PRIVATE ${NIFTI_INCLUDE_DIR})
target_link_libraries(weft_io PRIVATE BZip2::BZip2 PkgConfig::isal ${NIFTI_LIBRARY})
