find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
pkg_check_modules(texture_codecs REQUIRED IMPORTED_TARGET GLOBAL libturbojpeg)
find_package(PNG REQUIRED GLOBAL)

target_sources(weft_io PRIVATE
  gltf.cpp
  obj.cpp
  obj_materials.cpp
  obj_statements.cpp
  ply.cpp
  ply_elements.cpp
  polygon_mesh.cpp
  stl.cpp
  text_cursor.cpp
  texture_file.cpp
  triangulator.cpp
  world_geometry.cpp
  write_geometry.cpp
  write_ply.cpp
  write_stl_obj.cpp
  write_vtp.cpp
)
target_include_directories(weft_io SYSTEM PRIVATE ${FAST_FLOAT_INCLUDE_DIR})
target_link_libraries(weft_io PRIVATE PkgConfig::texture_codecs PNG::PNG)

add_subdirectory(gltf)
