# weft::composite: the compositor's C and C++ interfaces. Being shared, it brings its own
# dependencies, so a C program links with it alone.
add_library(weft_library SHARED boundary.cpp compositor.cpp ranks.cpp values.cpp)
weft_shared_library(weft_library composite weft)
weft_hold_modules(weft_library composite image comm core)
target_compile_definitions(weft_library PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(weft_library PRIVATE MPI::MPI_C)
# weft.h declares the calls that take MPI's types only if mpi.h came before it.
set_source_files_properties(ranks.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
