# Each <name>_fuzz.cpp defines LLVMFuzzerTestOneInput. A <name>.dict beside it is used if present.
# The `fuzz` preset makes them programs and tests; other builds only compile them.

set(WEFT_FUZZ_SECONDS 20 CACHE STRING "How long each fuzz target runs")

add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM target)
  set(libraries weft_test_support weft_io weft_scene)
  if(target STREQUAL "message_fuzz")
    list(APPEND libraries weft_serve)
  endif()
  if(NOT WEFT_SANITIZE MATCHES "fuzzer")
    add_library(${target} OBJECT ${source})
    target_link_libraries(${target} PRIVATE ${libraries})
    continue()
  endif()

  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE ${libraries})
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  add_dependencies(${target} weft_plugins)
  add_dependencies(fuzzers ${target})

  # The corpus stays in the build folder, so each run starts where the last one ended.
  set(corpus ${CMAKE_CURRENT_BINARY_DIR}/${target}_corpus)
  file(MAKE_DIRECTORY ${corpus})
  set(options -seed=1 -max_total_time=${WEFT_FUZZ_SECONDS} -timeout=10 -verbosity=0)
  string(REGEX REPLACE "_fuzz\\.cpp$" ".dict" dictionary ${source})
  if(EXISTS ${dictionary})
    list(APPEND options -dict=${dictionary})
  endif()
  add_test(NAME ${target} COMMAND ${target} ${options} ${corpus})
  set_tests_properties(${target} PROPERTIES LABELS fuzz)
endforeach()
