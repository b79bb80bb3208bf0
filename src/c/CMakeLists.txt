# libweft.so: the compositor's C and C++ interfaces. Being shared, it brings its own dependencies,
# so a C program links with it alone.
add_library(weft_library SHARED boundary.cpp compositor.cpp ranks.cpp values.cpp
                                $<TARGET_OBJECTS:weft_comm> $<TARGET_OBJECTS:weft_composite>)
add_library(weft::composite ALIAS weft_library)
set_target_properties(weft_library PROPERTIES
                      OUTPUT_NAME weft EXPORT_NAME composite LINKER_LANGUAGE CXX
                      VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(weft_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:include>)
# CMake rejects a C++ feature in a project that has enabled only C.
target_compile_features(weft_library INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
target_compile_definitions(weft_library PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(weft_library PRIVATE weft_composite MPI::MPI_C)
# weft.h declares the calls that take MPI's types only if mpi.h came before it.
set_source_files_properties(ranks.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
