# weft_module(<name> [SOURCES ...] [KERNELS ...] [USES <module>...])
# Makes the static library weft_<name>.
function(weft_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNELS;USES")
  add_library(weft_${name} STATIC ${arg_SOURCES})
  list(TRANSFORM arg_USES PREPEND weft_)
  target_link_libraries(weft_${name} PUBLIC ${arg_USES})
  weft_add_kernels(weft_${name} ${arg_KERNELS})
endfunction()

# weft_add_kernels(<library> <file>...)
# Compiles each file once per kernel target, into that target's namespace.
function(weft_add_kernels library)
  foreach(source IN LISTS ARGN)
    set_property(GLOBAL APPEND PROPERTY WEFT_KERNEL_LIBRARIES ${library})  # for tests/targets
    cmake_path(GET source STEM stem)
    foreach(target IN LISTS WEFT_KERNEL_TARGETS)
      if(target STREQUAL "cuda" AND CMAKE_CUDA_COMPILER_LOADED)
        set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/${stem}.${target}.cu)
      else()
        set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/${stem}.${target}.cpp)
        # Optimised in every build type: a helper left out of line could reach other targets.
        set_source_files_properties(${wrapper} TARGET_DIRECTORY ${library} PROPERTIES
                                    COMPILE_OPTIONS "-O2;-fno-trapping-math;-Wno-psabi;${WEFT_FLAGS_${target}}")
      endif()
      file(RELATIVE_PATH included ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${source})
      string(TOUPPER ${target} upper)
      file(CONFIGURE OUTPUT ${wrapper} CONTENT "#define WEFT_TARGET ${target}
#define WEFT_TARGET_${upper}
#include \"${included}\"  // NOLINT(bugprone-suspicious-include)\n")
      target_sources(${library} PRIVATE ${wrapper})
    endforeach()
  endforeach()
endfunction()

# weft_plugin(<name> <source>...)
# Makes lib/weft/<name>.so, which open_with_plugin() opens on first use.
add_custom_target(weft_plugins)
function(weft_plugin name)
  add_library(weft_plugin_${name} MODULE ${ARGN})
  set_target_properties(weft_plugin_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weft)
  # The code comes from the shared libraries, as they are first; the module gives the headers.
  target_link_libraries(weft_plugin_${name} PRIVATE weft::weft weft::composite weft_data)
  add_dependencies(weft_plugins weft_plugin_${name})
endfunction()

# Compiles the files of each folder under <directory> as one, which spares parsing and instantiating
# the same headers for each. Files with flags of their own, such as kernels, stay apart.
function(weft_unite_folders directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${directory})
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endforeach()
  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    weft_unite_folders(${child})
  endforeach()
endfunction()
