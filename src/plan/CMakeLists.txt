weft_module(plan USES composite io SOURCES compositing.cpp frames.cpp setup.cpp simulation.cpp)

pkg_check_modules(simgrid IMPORTED_TARGET simgrid>=3.32)
find_package(Boost CONFIG)
if(NOT simgrid_FOUND OR NOT Boost_FOUND)
  message(STATUS "SimGrid was not found: weft plan will predict by latency and bandwidth alone")
  return()
endif()
add_executable(weft_simulate simulate/main.cpp)
set_target_properties(weft_simulate PROPERTIES OUTPUT_NAME simulate
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weft)
target_link_libraries(weft_simulate PRIVATE weft::composite weft_plan PkgConfig::simgrid Boost::headers)
# SimGrid 3.35 deprecates the only way that 3.32 has to make a cluster's hosts.
target_compile_options(weft_simulate PRIVATE -Wno-deprecated-declarations)
add_dependencies(weft_plugins weft_simulate)
