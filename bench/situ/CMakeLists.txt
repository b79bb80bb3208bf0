# build/bin/bench_situ. See docs/performance.md.
add_executable(bench_situ main.cpp)
target_link_libraries(bench_situ PRIVATE weft::weft fmt::fmt)
