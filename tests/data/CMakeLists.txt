weft_test(data USES data SOURCES
  balance_test.cpp
  contacts_test.cpp
  mesh_normals_test.cpp
  mesh_sharing_test.cpp
  partition_test.cpp
  statistics_test.cpp
)
