find_package(GTest REQUIRED)
include(GoogleTest)

add_library(weft_test_support STATIC support/support.cpp)
target_include_directories(weft_test_support PUBLIC .)
target_link_libraries(weft_test_support PUBLIC weft_comm GTest::gtest GTest::gtest_main)

# weft_test(<name> SOURCES ... USES <module>...)
# Makes bin/test_<name>. Its files are compiled as one, which spares parsing GoogleTest for each.
function(weft_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_executable(test_${name} ${arg_SOURCES})
  list(TRANSFORM arg_USES PREPEND weft_)
  target_link_libraries(test_${name} PRIVATE weft_test_support ${arg_USES})
  target_compile_options(test_${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
  set_source_files_properties(${arg_SOURCES} PROPERTIES UNITY_GROUP tests)
  set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 300 LABELS ${name})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
