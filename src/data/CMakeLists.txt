weft_module(data USES core comm KERNELS extremes.kernel.cpp SOURCES
  mesh_normals.cpp
  mesh_parts.cpp
  mesh_picking.cpp
  mesh_sharing.cpp
  outline.cpp partition.cpp
  statistics.cpp
  threshold.cpp
  value_type.cpp
)
