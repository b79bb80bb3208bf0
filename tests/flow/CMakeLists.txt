weft_test(flow USES api SOURCES
  ../frame/pictures.cpp
  accuracy_test.cpp
  box_tree_test.cpp
  flows.cpp
  lines_test.cpp
  pathlines_test.cpp
  ranks_test.cpp
)
target_link_libraries(test_flow PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(test_flow weft_plugins)
