weft_test(data USES data SOURCES
  mesh_normals_test.cpp
  mesh_sharing_test.cpp
  statistics_test.cpp
)
