find_package(ZLIB REQUIRED)

weft_test(mesh_readers USES io SOURCES
  gltf_test.cpp
  obj_test.cpp
  ply_test.cpp
  polygon_test.cpp
  reference_test.cpp
  stl_test.cpp
  write_geometry_test.cpp
)
add_dependencies(test_mesh_readers weft_plugins)
target_compile_definitions(test_mesh_readers PRIVATE
                           WEFT_HAS_GLTF=$<TARGET_EXISTS:weft_plugin_gltf>)
target_link_libraries(test_mesh_readers PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
