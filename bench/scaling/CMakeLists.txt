# build/bin/bench_scaling. See docs/scaling.md.
add_executable(bench_scaling frames.cpp main.cpp schedules.cpp transfers.cpp)
target_link_libraries(bench_scaling PRIVATE weft_composite nlohmann_json::nlohmann_json)
