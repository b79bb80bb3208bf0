target_sources(weft_render PRIVATE cell_volume.cpp levels.cpp linked_cells.cpp)
weft_add_kernels(weft_render cells.kernel.cpp)
