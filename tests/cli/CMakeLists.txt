weft_test(cli SOURCES commands_test.cpp display_test.cpp film_test.cpp flags_test.cpp
          probe_test.cpp program.cpp ranks_test.cpp refusals_test.cpp series.cpp USES scene test_pictures)
if(TARGET weft_plugin_mp4)
  target_sources(test_cli PRIVATE movie_test.cpp read_movie.cpp)
  target_link_libraries(test_cli PRIVATE PkgConfig::ffmpeg)
endif()
target_link_libraries(test_cli PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(test_cli PRIVATE WEFT_PROGRAM="$<TARGET_FILE:weft>"
                           WEFT_LAUNCHER="${MPIEXEC_EXECUTABLE}")
add_dependencies(test_cli weft)
