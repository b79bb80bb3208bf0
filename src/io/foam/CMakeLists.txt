# Compiled as one, which spares parsing the same headers for each file.
add_library(weft_foam OBJECT
  boundary.cpp
  case_copy.cpp
  cell_tetrahedra.cpp
  completeness.cpp
  dictionary.cpp
  document.cpp
  field_file.cpp
  file.cpp
  list.cpp
  list_faces.cpp
  list_values.cpp
  mesh_share.cpp
  open_foam.cpp
  particles.cpp
  pattern.cpp
  pieces.cpp
  scanner.cpp
  scopes.cpp
  step.cpp
  stored_mesh.cpp
  token.cpp
)
set_target_properties(weft_foam PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# At -O2, GCC does not vectorise the loops that count and check.
set_source_files_properties(list.cpp list_faces.cpp list_values.cpp mesh_share.cpp stored_mesh.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
target_include_directories(weft_foam SYSTEM PRIVATE ${FAST_FLOAT_INCLUDE_DIR})
target_link_libraries(weft_foam PRIVATE weft_data)
target_sources(weft_io PRIVATE $<TARGET_OBJECTS:weft_foam>)
