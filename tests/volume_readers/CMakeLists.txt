weft_test(volume_readers USES io SOURCES
  reference_test.cpp
)
target_link_libraries(test_volume_readers PRIVATE nlohmann_json::nlohmann_json)
