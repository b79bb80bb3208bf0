target_sources(weft_render PRIVATE culling.cpp streamed_march.cpp streamed_mesh.cpp streamed_voxels.cpp)
weft_add_kernels(weft_render absorb.kernel.cpp)
