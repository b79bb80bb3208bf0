target_sources(weft_render PRIVATE marcher.cpp palette.cpp skip_map.cpp transfer_function.cpp volume.cpp)
weft_add_kernels(weft_render march.kernel.cpp)
# At -O2, g++ 12 leaves loops of unknown length scalar.
set_source_files_properties(skip_map.cpp TARGET_DIRECTORY weft_render PROPERTIES COMPILE_OPTIONS -O3)
