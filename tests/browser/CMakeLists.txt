function(weft_has_selenium result python)
  execute_process(COMMAND ${python} -c "import numpy, PIL, selenium, websocket" RESULT_VARIABLE failed
                  OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(WEFT_SELENIUM_PYTHON python3 VALIDATOR weft_has_selenium)
find_program(WEFT_CHROMIUM chromium)
find_program(WEFT_CHROMEDRIVER chromedriver)
find_program(WEFT_NODE node)

# weft_viewer_test(<name> <what is missing, if anything> <command>...)
function(weft_viewer_test name missing)
  if(missing)
    set(ARGN ${CMAKE_COMMAND} -E echo "Skipped for want of ${missing}")
  endif()
  add_test(NAME Viewer.${name} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(environment PYTHONPATH=${PROJECT_SOURCE_DIR}/bench PYTHONDONTWRITEBYTECODE=1
                  WEFT_PROGRAM=$<TARGET_FILE:weft> WEFT_LAUNCHER=${MPIEXEC_EXECUTABLE}
                  OMPI_MCA_mpi_yield_when_idle=1)
  set_tests_properties(Viewer.${name} PROPERTIES TIMEOUT 600 LABELS viewer ENVIRONMENT
                       "${environment}" SKIP_REGULAR_EXPRESSION "Skipped for want of")
endfunction()

if(NOT WEFT_NODE)
  set(no_node "Node.js")
endif()
file(GLOB files CONFIGURE_DEPENDS *_test.mjs)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  weft_viewer_test(${name} "${no_node}" ${WEFT_NODE} ${file})
endforeach()

if(NOT (WEFT_SELENIUM_PYTHON AND WEFT_CHROMIUM AND WEFT_CHROMEDRIVER))
  set(no_browser "chromium, chromedriver, or Python's selenium, numpy, PIL and websocket")
endif()
# As one test, since a browser takes seconds to start. It is the longest, so it goes first.
weft_viewer_test(InChromium "${no_browser}" ${WEFT_SELENIUM_PYTHON} -m unittest --verbose)
set_tests_properties(Viewer.InChromium PROPERTIES COST 1000)
