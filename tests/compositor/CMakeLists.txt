# Random trials and their reference, for threads and for MPI alike.
add_library(weft_test_trials STATIC absence.cpp describe.cpp paint.cpp play.cpp reference.cpp
            submission.cpp trial.cpp)
target_link_libraries(weft_test_trials PUBLIC weft_composite weft_test_support)
set_target_properties(weft_test_trials PROPERTIES UNITY_BUILD ON)

add_executable(compositor_mpi_worker mpi_worker.cpp)
target_link_libraries(compositor_mpi_worker PRIVATE weft_test_trials MPI::MPI_C)
target_compile_definitions(compositor_mpi_worker PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)

weft_test(compositor SOURCES errors_test.cpp mpi_test.cpp non_blocking_test.cpp pixels_test.cpp
          project_box_test.cpp traffic_test.cpp USES composite test_trials)
target_compile_definitions(test_compositor PRIVATE WEFT_LAUNCHER="${MPIEXEC_EXECUTABLE}"
                           WEFT_WORKER="$<TARGET_FILE:compositor_mpi_worker>")
add_dependencies(test_compositor compositor_mpi_worker)

weft_test(compositor_allocation SOURCES allocation_test.cpp USES composite test_trials)
