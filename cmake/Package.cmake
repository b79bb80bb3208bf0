# `cpack` makes a .deb of the installed tree. It holds weft's own code alone: FFmpeg and every other
# library stay the system's, and dpkg-shlibdeps names their packages.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The weft developers")
set(CPACK_PACKAGE_DESCRIPTION
    "Every MPI rank draws the part of the data that it holds, and the parts are
composited into the same picture on any number of ranks. This package has the
command, the C and C++ libraries with their headers, and the Python package.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/DebianLayout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS mpi-default-bin)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS mpi-default-dev)
if(TARGET weft_python)
  get_target_property(weft_minor weft_python WEFT_PYTHON_MINOR)
  math(EXPR weft_next_minor "${weft_minor} + 1")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS
      "python3 (>= 3.${weft_minor}~), python3 (<< 3.${weft_next_minor}), python3-numpy")
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", python3-mpi4py")
endif()
include(CPack)
