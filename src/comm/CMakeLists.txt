find_package(MPI REQUIRED COMPONENTS C GLOBAL)

weft_module(comm SOURCES communicator.cpp cores.cpp mpi_ranks.cpp thread_ranks.cpp USES core)
target_link_libraries(weft_comm PRIVATE MPI::MPI_C Threads::Threads)
target_compile_definitions(weft_comm PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
