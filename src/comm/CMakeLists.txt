find_package(MPI REQUIRED COMPONENTS C GLOBAL)

weft_module(comm SOURCES assembly.cpp communicator.cpp cores.cpp failure.cpp mpi_channel.cpp
                         mpi_duplicates.cpp mpi_ranks.cpp rendezvous.cpp routing.cpp segment.cpp
                         segment_pool.cpp thread_channel.cpp thread_ranks.cpp watch.cpp USES core)
target_link_libraries(weft_comm PRIVATE MPI::MPI_C Threads::Threads)
target_compile_definitions(weft_comm PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
