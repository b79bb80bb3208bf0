# Sanitizers add start-up code to every object, and do not run under an emulator.
if(WEFT_SANITIZE)
  return()
endif()

# A kernel that breaks the rules, to show that the check finds it.
add_library(weft_test_leak OBJECT)
target_link_libraries(weft_test_leak PRIVATE weft_core)
weft_add_kernels(weft_test_leak leak.kernel.cpp)

get_property(libraries GLOBAL PROPERTY WEFT_KERNEL_LIBRARIES)
list(FILTER libraries EXCLUDE REGEX test_)
list(REMOVE_DUPLICATES libraries)
list(TRANSFORM libraries REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
file(GENERATE OUTPUT objects.txt CONTENT "$<JOIN:${objects},\n>\n")
file(GENERATE OUTPUT leaking_objects.txt CONTENT "$<JOIN:$<TARGET_OBJECTS:weft_test_leak>,\n>\n")

weft_test(targets SOURCES emulated_test.cpp examples_test.cpp install_test.cpp manual_test.cpp
          symbols_test.cpp
          USES api test_pictures)
target_compile_definitions(test_targets PRIVATE WEFT_BUILD_FOLDER="${PROJECT_BINARY_DIR}"
                           WEFT_CMAKE="${CMAKE_COMMAND}" WEFT_NM="${CMAKE_NM}"
                           WEFT_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                           WEFT_LAUNCHER="${MPIEXEC_EXECUTABLE}")
add_dependencies(test_targets example_heat example_ring example_spheres example_veils weft weft_test_leak)
if(TARGET example_opengl)
  add_dependencies(test_targets example_opengl)
endif()
add_dependencies(test_targets example_vessel)
