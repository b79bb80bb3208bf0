weft_test(frame USES api SOURCES
  decomposition_test.cpp
  defaults_test.cpp
  derived_test.cpp
  display_test.cpp
  failure_test.cpp
  hemelb_test.cpp
  lattice_rays_test.cpp
  migration_test.cpp
  gpu_choice_test.cpp
  gpus_test.cpp
  pictures.cpp
  promise_test.cpp
  ray_flights_test.cpp
  reference_test.cpp
  shot_test.cpp
  shots.cpp
  sort_middle_test.cpp
  streaming_test.cpp
  translucency_test.cpp
  values_test.cpp
  volume_test.cpp
)
find_package(ZLIB REQUIRED)
target_link_libraries(test_frame PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
add_dependencies(test_frame weft_plugins)
target_compile_definitions(test_frame PRIVATE WEFT_HAS_GLTF=$<TARGET_EXISTS:weft_plugin_gltf>
                           WEFT_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
