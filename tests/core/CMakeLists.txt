weft_test(core SOURCES kernel_test.cpp output_file_test.cpp parallel_test.cpp USES core)
weft_add_kernels(test_core lanes_job.kernel.cpp)
