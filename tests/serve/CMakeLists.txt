find_program(Python_EXECUTABLE python3 REQUIRED)

foreach(ranks 1 3)
  add_test(NAME Serve.On${ranks}Ranks COMMAND ${Python_EXECUTABLE} -m unittest
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(environment PYTHONPATH=${PROJECT_SOURCE_DIR}/bench PYTHONDONTWRITEBYTECODE=1
                  WEFT_PROGRAM=$<TARGET_FILE:weft> WEFT_LAUNCHER=${MPIEXEC_EXECUTABLE}
                  WEFT_RANKS=${ranks} OMPI_MCA_mpi_yield_when_idle=1)
  if(ranks GREATER 1)  # MPI_Init leaks.
    list(APPEND environment ASAN_OPTIONS=detect_leaks=0)
  endif()
  set_tests_properties(Serve.On${ranks}Ranks PROPERTIES TIMEOUT 300 LABELS serve
                       ENVIRONMENT "${environment}")
endforeach()
