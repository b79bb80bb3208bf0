weft_module(data USES core comm KERNELS extremes.kernel.cpp SOURCES
  boundary_survey.cpp
  cell_parts.cpp
  incidence.cpp
  local_frame.cpp
  mesh_normals.cpp
  mesh_parts.cpp
  mesh_picking.cpp
  mesh_probe.cpp
  mesh_sharing.cpp
  outline.cpp partition.cpp
  seams.cpp
  shared_normals.cpp
  shared_points.cpp
  shares.cpp
  statistics.cpp
  threshold.cpp
  value_type.cpp
  vicinity.cpp
  volume_shares.cpp
)
