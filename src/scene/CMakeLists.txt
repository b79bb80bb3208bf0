weft_module(scene USES core SOURCES
  colormaps.cpp
  json_file.cpp
  description_json.cpp
  json_node.cpp
  scene_keys.cpp
  named_colors.cpp
  scene_data.cpp scene_file.cpp
  scene_reader.cpp
  scene_writer.cpp
  standard_views.cpp
  validate.cpp
)
target_link_libraries(weft_scene PRIVATE nlohmann_json::nlohmann_json)
