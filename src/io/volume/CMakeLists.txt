find_package(BZip2 REQUIRED)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)

target_sources(weft_io PRIVATE
  array_cursor.cpp
  box_reader.cpp
  decoder.cpp
  file_names.cpp
  header_text.cpp
  metaimage.cpp
  nrrd.cpp
  nrrd_axes.cpp
  placement.cpp
  raw.cpp
  slice_files.cpp
  stored_array.cpp
  voxel_copy.cpp
)
target_link_libraries(weft_io PRIVATE BZip2::BZip2 PkgConfig::isal)

# Debian's NIFTIConfig.cmake names files that its packages do not hold.
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti)
find_library(NIFTI_LIBRARY nifti2)
if(NIFTI_INCLUDE_DIR AND NIFTI_LIBRARY)
  target_sources(weft_io PRIVATE nifti.cpp)
  target_include_directories(weft_io SYSTEM PRIVATE ${NIFTI_INCLUDE_DIR})
  target_link_libraries(weft_io PRIVATE ${NIFTI_LIBRARY})
else()
  message(STATUS "libnifti was not found: this build will not read NIfTI")
  target_sources(weft_io PRIVATE nifti_absent.cpp)
endif()

# DCMTK's pkg-config file links all of its libraries; four are needed.
find_path(DCMTK_INCLUDE_DIR dcmtk/dcmdata/dcfilefo.h)
pkg_check_modules(dicom_codecs IMPORTED_TARGET charls libopenjp2)
if(DCMTK_INCLUDE_DIR AND dicom_codecs_FOUND)
  weft_plugin(dicom dicom/codecs.cpp dicom/data_set.cpp dicom/dicom_file.cpp dicom/dicom_source.cpp
              dicom/pixels.cpp dicom/series.cpp dicom/stack.cpp dicom/toolkit.cpp)
  add_library(weft_dcmtk INTERFACE)
  target_include_directories(weft_dcmtk SYSTEM INTERFACE ${DCMTK_INCLUDE_DIR})
  foreach(part dcmjpeg dcmdata oflog ofstd)
    find_library(DCMTK_${part}_LIBRARY ${part} REQUIRED)
    target_link_libraries(weft_dcmtk INTERFACE ${DCMTK_${part}_LIBRARY})
  endforeach()
  target_link_libraries(weft_plugin_dicom PRIVATE weft_io weft_dcmtk PkgConfig::dicom_codecs)
endif()

find_package(TIFF 4.5)
find_package(EXPAT)
if(TIFF_FOUND AND EXPAT_FOUND)
  weft_plugin(tiff tiff/slice_sequence.cpp tiff/stack_notes.cpp tiff/tiff_file.cpp
              tiff/tiff_source.cpp)
  target_link_libraries(weft_plugin_tiff PRIVATE weft_io TIFF::TIFF EXPAT::EXPAT)
endif()
