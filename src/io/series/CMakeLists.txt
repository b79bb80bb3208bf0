target_sources(weft_io PRIVATE
  cell_series.cpp
  mesh_cells.cpp
  series.cpp
  series_file.cpp
  volume_series.cpp
)
target_link_libraries(weft_io PRIVATE nlohmann_json::nlohmann_json)
