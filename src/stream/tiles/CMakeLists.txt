pkg_check_modules(tile_codecs REQUIRED IMPORTED_TARGET GLOBAL libisal)

target_sources(weft_stream PRIVATE tile_encoder.cpp)
target_link_libraries(weft_stream PRIVATE PkgConfig::tile_codecs)
