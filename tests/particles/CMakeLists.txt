weft_test(particles USES api SOURCES
  ../flow/flows.cpp
  ../frame/pictures.cpp
  live_test.cpp
  pictures_test.cpp
  pool_test.cpp
)
target_link_libraries(test_particles PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(test_particles weft_plugins)
