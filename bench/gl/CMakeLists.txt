# build/bin/bench_gl. See docs/performance.md.
if(NOT TARGET weft_gl)
  message(STATUS "bench_gl needs the OpenGL adapter, and is not built")
  return()
endif()
find_package(OpenGL REQUIRED COMPONENTS OpenGL)

add_executable(bench_gl main.cpp)
target_include_directories(bench_gl PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(bench_gl PRIVATE weft::gl $<TARGET_NAME_IF_EXISTS:weft_icet> OpenGL::OpenGL
                                       MPI::MPI_C fmt::fmt)
target_compile_definitions(bench_gl PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
