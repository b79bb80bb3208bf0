cmake_minimum_required(VERSION 3.25)
project(weft VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A parallel renderer and image compositor for simulation data")

option(WEFT_CUDA "Compile the CUDA path if nvcc is present" ON)
option(WEFT_SIMULATED_GPU "For tests: run the CUDA path on the CPU, in guarded memory" OFF)
option(WEFT_TESTS "Build the tests" OFF)
option(WEFT_BENCHMARKS "Build the compositor's benchmark" OFF)
option(WEFT_WERROR "Treat warnings as errors" OFF)
set(WEFT_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Toolchain)
include(Modules)

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

foreach(module core comm data image io scene extract render composite frame api cli)
  add_subdirectory(src/${module})
endforeach()
include(Install)

if(WEFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(WEFT_BENCHMARKS)
  add_subdirectory(bench/composite)
endif()
