target_sources(weft_io PRIVATE
  cell_roles.cpp
  cell_shapes.cpp
  face_matching.cpp
  lattice_faces.cpp
  listed_faces.cpp
  listed_source.cpp
  orientation.cpp
)
