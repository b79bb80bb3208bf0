# build/bin/bench_composite. See docs/performance.md.
find_package(CLI11 REQUIRED)

add_executable(bench_composite blobs.cpp icet.cpp main.cpp one_pass.cpp race.cpp rendered.cpp
                               report.cpp weft_contender.cpp)
target_link_libraries(bench_composite PRIVATE weft_frame CLI11::CLI11 MPI::MPI_C
                                              nlohmann_json::nlohmann_json)
target_compile_definitions(bench_composite PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
# The yardstick gets all that this machine has.
set_source_files_properties(one_pass.cpp PROPERTIES COMPILE_OPTIONS "-march=native;-Wno-psabi")

# On its own, or as Debian's paraview-dev has it.
find_path(ICET_INCLUDE_DIR IceTMPI.h PATH_SUFFIXES paraview-5.11/vtkicet/src/include)
find_library(ICET_CORE_LIBRARY NAMES IceTCore vtkIceTCore-pv5.11)
find_library(ICET_MPI_LIBRARY NAMES IceTMPI vtkIceTMPI-pv5.11)
if(ICET_INCLUDE_DIR AND ICET_CORE_LIBRARY AND ICET_MPI_LIBRARY)
  add_library(weft_icet INTERFACE)
  target_include_directories(weft_icet SYSTEM INTERFACE ${ICET_INCLUDE_DIR})
  target_link_libraries(weft_icet INTERFACE ${ICET_MPI_LIBRARY} ${ICET_CORE_LIBRARY})
  target_compile_definitions(weft_icet INTERFACE WEFT_HAS_ICET)
  target_link_libraries(bench_composite PRIVATE weft_icet)
else()
  message(STATUS "IceT was not found: the benchmarks are built without it")
endif()
