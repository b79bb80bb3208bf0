# build/lib/bench_calls.so, the C++ side of bench/python/time_calls.py.
add_library(bench_calls MODULE calls.cpp)
set_target_properties(bench_calls PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_link_libraries(bench_calls PRIVATE weft::weft)
