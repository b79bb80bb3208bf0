target_sources(weft_render PRIVATE block_bins.cpp ray_caster.cpp ray_image.cpp)
weft_add_kernels(weft_render lattice_rays.kernel.cpp)
