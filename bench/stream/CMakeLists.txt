# build/bin/bench_stream. See docs/performance.md.
if(NOT TARGET weft_ffmpeg)
  message(STATUS "FFmpeg's libraries were not found: bench_stream is not built")
  return()
endif()
find_package(CLI11 REQUIRED)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
include(${PROJECT_SOURCE_DIR}/tests/tiles/judge.cmake)

add_executable(bench_stream lossy.cpp main.cpp orbit.cpp)
weft_add_judge(bench_stream)
target_link_libraries(bench_stream PRIVATE weft_api weft_stream weft_ffmpeg CLI11::CLI11
                                           PkgConfig::lz4 PkgConfig::picture_codecs)
add_dependencies(bench_stream weft_plugin_h264)
