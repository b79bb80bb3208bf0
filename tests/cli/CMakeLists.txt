weft_test(cli SOURCES commands_test.cpp flags_test.cpp program.cpp ranks_test.cpp refusals_test.cpp
          USES scene test_pictures)
target_link_libraries(test_cli PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(test_cli PRIVATE WEFT_PROGRAM="$<TARGET_FILE:weft>"
                           WEFT_LAUNCHER="${MPIEXEC_EXECUTABLE}")
add_dependencies(test_cli weft)
