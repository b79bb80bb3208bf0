pkg_check_modules(tile_checksum REQUIRED IMPORTED_TARGET GLOBAL libisal)

set(vectorised cell_tree.cpp nearness.cpp vantage.cpp)
target_sources(weft_stream PRIVATE entropy.cpp tile_encoder.cpp ${vectorised})
set_source_files_properties(${vectorised} TARGET_DIRECTORY weft_stream PROPERTIES
                            COMPILE_OPTIONS "-ftree-vectorize;-fno-trapping-math")
weft_add_kernels(weft_stream color.kernel.cpp)
target_link_libraries(weft_stream PRIVATE PkgConfig::tile_checksum)
