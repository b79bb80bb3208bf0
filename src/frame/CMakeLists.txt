weft_module(frame USES composite extract io render scene KERNELS canvas.kernel.cpp SOURCES
  camera.cpp
  canvas.cpp
  cell_data.cpp
  cell_geometry.cpp
  cell_layers.cpp
  cell_step.cpp
  chosen_pieces.cpp
  coloring.cpp
  deal.cpp
  device_choice.cpp
  field_lookup.cpp
  film_start.cpp
  grid_cells.cpp
  grid_data.cpp image_merger.cpp
  layer_geometry.cpp
  library.cpp
  mesh_data.cpp
  painter.cpp
  placed_layer.cpp
  rank_cells.cpp
  stage.cpp
  studio.cpp
  surface_layer.cpp
  value_classes.cpp
  volume_layers.cpp
  volume_look.cpp
)
