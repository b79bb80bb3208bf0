target_sources(weft_stream PRIVATE h264_encoder.cpp jpeg_encoder.cpp)
target_link_libraries(weft_stream PRIVATE PkgConfig::picture_codecs)
