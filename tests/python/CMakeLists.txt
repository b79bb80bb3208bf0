if(NOT TARGET weft_python)
  return()
endif()
get_target_property(python weft_python WEFT_INTERPRETER)

function(weft_python_test name)
  add_test(NAME Python.${name} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  # Ranks that spin in a collective are slow when other tests share their cores.
  set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1
                  WEFT_PROGRAM=$<TARGET_FILE:weft>
                  WEFT_LAUNCHER=${MPIEXEC_EXECUTABLE} OMPI_MCA_mpi_yield_when_idle=1)
  set_tests_properties(Python.${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "${environment}")
endfunction()

weft_python_test(OnThreads ${python} -m unittest test_threads)
weft_python_test(Render ${python} -m unittest test_render)
weft_python_test(Exits ${python} -m unittest test_exits)
foreach(ranks 2 5)
  # With -m mpi4py, one rank's failure ends them all.
  weft_python_test(On${ranks}Processes ${MPIEXEC_EXECUTABLE} -n ${ranks} ${python} -m mpi4py on_mpi.py)
endforeach()
