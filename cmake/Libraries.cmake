# The shared libraries, which are all that users' programs, the command and Python link.

# A program need not be linked again because one of them was.
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)

# weft_shared_library(<target> <name> <file>)
# Makes a SHARED target into weft::<name>, as lib/lib<file>.so, and has it installed.
function(weft_shared_library target name file)
  add_library(weft::${name} ALIAS ${target})
  set_property(GLOBAL APPEND PROPERTY WEFT_SHARED_LIBRARIES ${target})
  set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file} EXPORT_NAME ${name}
                        LINKER_LANGUAGE CXX LINK_DEPENDS ${exports}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  # A wheel cannot hold symbolic links.
  if(NOT SKBUILD)
    set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION}
                          SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  endif()
  # Calls within a library are then direct, and the loader has little to look up.
  target_link_options(${target} PRIVATE -Wl,-Bsymbolic-functions -Wl,--version-script=${exports})
  if(NOT WEFT_SANITIZE)  # Clang leaves its sanitizers' code to the program.
    target_link_options(${target} PRIVATE -Wl,--no-undefined)
  endif()
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                 $<INSTALL_INTERFACE:include>)
  # CMake rejects a C++ feature in a project that has enabled only C.
  target_compile_features(${target} INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
endfunction()

# weft_hold_modules(<target> <module>...)
# Puts all of each module's code into a shared library. Link the shared libraries beneath it first:
# the linker then takes nothing that they hold from a static one, so no state exists twice.
function(weft_hold_modules target)
  foreach(module IN LISTS ARGN)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:weft_${module}>)
    target_link_libraries(${target} PRIVATE weft_${module})
  endforeach()
endfunction()
