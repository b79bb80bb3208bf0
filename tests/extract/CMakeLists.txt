weft_test(extract USES extract io SOURCES
  demo_test.cpp
  derived_fields_test.cpp
  isosurface_test.cpp
  mesh_surfaces_test.cpp
  planes_test.cpp
  reference_test.cpp
  surfaces.cpp
)
target_link_libraries(test_extract PRIVATE nlohmann_json::nlohmann_json)
