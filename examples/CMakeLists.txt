# Also a project of its own: cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=<weft's prefix>
cmake_minimum_required(VERSION 3.25)
project(weft_examples LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(weft REQUIRED)
endif()
find_package(MPI REQUIRED COMPONENTS C)

add_executable(example_spheres spheres.c)
set_target_properties(example_spheres PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(example_spheres PRIVATE weft::composite MPI::MPI_C m)

add_executable(example_veils veils.cpp)
target_link_libraries(example_veils PRIVATE weft::composite)

if(TARGET weft::weft)
  add_executable(example_heat heat.c)
  set_target_properties(example_heat PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  target_link_libraries(example_heat PRIVATE weft::weft MPI::MPI_C m)

  add_executable(example_ring ring.cpp)
  target_link_libraries(example_ring PRIVATE weft::weft)
endif()

if(TARGET weft::gl)
  find_package(OpenGL REQUIRED COMPONENTS OpenGL)
  add_executable(example_opengl opengl.cpp)
  target_link_libraries(example_opengl PRIVATE weft::gl OpenGL::OpenGL)
endif()

if(TARGET weft::weft)
  add_executable(example_picture picture.cpp)
  target_link_libraries(example_picture PRIVATE weft::weft)
  add_executable(example_vessel vessel/flow.cpp vessel/main.cpp)
  target_compile_definitions(example_vessel PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_link_libraries(example_vessel PRIVATE weft::weft MPI::MPI_C)
endif()
