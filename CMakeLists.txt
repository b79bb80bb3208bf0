cmake_minimum_required(VERSION 3.25)
project(weft VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A parallel renderer and image compositor for simulation data")

include(CMakeDependentOption)
option(WEFT_RENDERER "Build the readers, the renderer and the program, not only the compositor"
       ${PROJECT_IS_TOP_LEVEL})
option(WEFT_PYTHON "Build the Python package if Python and pybind11 are present"
       ${PROJECT_IS_TOP_LEVEL})
option(WEFT_CUDA "Compile the CUDA path if nvcc is present" ON)
option(WEFT_SIMULATED_GPU "For tests: run the CUDA path on the CPU, in guarded memory" OFF)
cmake_dependent_option(WEFT_TESTS "Build the tests" OFF WEFT_RENDERER OFF)
cmake_dependent_option(WEFT_BENCHMARKS "Build the benchmark's programs" OFF WEFT_RENDERER OFF)
option(WEFT_WERROR "Treat warnings as errors" OFF)
set(WEFT_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Toolchain)
include(Modules)

find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

set(weft_folders core comm image composite c)
if(WEFT_RENDERER)
  find_package(nlohmann_json REQUIRED)
  list(APPEND weft_folders data io scene extract flow render frame api stream serve cli)
endif()
foreach(folder IN LISTS weft_folders)
  add_subdirectory(src/${folder})
endforeach()
if(WEFT_PYTHON)
  add_subdirectory(python)
endif()
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(examples)
endif()
include(Install)

if(WEFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(WEFT_BENCHMARKS)
  add_subdirectory(bench/composite)
  add_subdirectory(bench/stream)
endif()
