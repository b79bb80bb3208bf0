if(NOT TARGET weft_python)
  return()
endif()
get_target_property(python weft_python WEFT_INTERPRETER)

add_test(NAME Docs.Examples COMMAND ${python} -m unittest WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1
                WEFT_PROGRAM=$<TARGET_FILE:weft> WEFT_LAUNCHER=${MPIEXEC_EXECUTABLE})
set_tests_properties(Docs.Examples PROPERTIES TIMEOUT 300 ENVIRONMENT "${environment}")
