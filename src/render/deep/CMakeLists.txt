target_sources(weft_render PRIVATE fragment_pool.cpp)
weft_add_kernels(weft_render fragments.kernel.cpp)
