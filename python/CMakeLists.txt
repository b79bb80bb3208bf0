# The package `weft`, under python/ of the build folder.
if(WEFT_SANITIZE)
  message(STATUS "Skipping the Python package: the interpreter is not built with sanitizers")
  return()
endif()

function(weft_has_numpy result python)
  execute_process(COMMAND ${python} -c "import numpy" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(Python_EXECUTABLE python3 VALIDATOR weft_has_numpy DOC "The Python to build for")
if(Python_EXECUTABLE)
  find_package(Python 3.11 COMPONENTS Interpreter Development.Module)
endif()
if(Python_FOUND)
  find_package(pybind11 2.10 CONFIG QUIET)
endif()
if(NOT pybind11_FOUND)
  if(SKBUILD)
    message(FATAL_ERROR "The Python package needs Python's headers: install python3-dev.")
  endif()
  message(STATUS "Skipping the Python package: it needs Python 3.11, its headers, numpy and pybind11")
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/weft)
python_add_library(weft_python MODULE WITH_SOABI native/module.cpp)
set_target_properties(weft_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden
  UNITY_BUILD ${WEFT_UNITY} WEFT_INTERPRETER ${Python_EXECUTABLE}
  WEFT_PYTHON_MINOR ${Python_VERSION_MINOR})
target_compile_definitions(weft_python PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX
                           WEFT_VERSION="${PROJECT_VERSION}")
# It only passes arguments on, and pybind11 takes long to optimise.
target_compile_options(weft_python PRIVATE -Og)
target_link_libraries(weft_python PRIVATE weft::composite pybind11::headers MPI::MPI_C)
if(WEFT_RENDERER)
  target_sources(weft_python PRIVATE native/renderer.cpp)
  target_compile_definitions(weft_python PRIVATE WEFT_RENDERER)
  target_link_libraries(weft_python PRIVATE weft::weft)
  add_dependencies(weft_python weft_plugins)
endif()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/weft weft/*.py weft/*.pyi
     weft/py.typed)
foreach(source IN LISTS sources)
  configure_file(weft/${source} ${package}/${source} COPYONLY)
endforeach()
