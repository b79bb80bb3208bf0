target_sources(weft_render PRIVATE clusters.cpp drawable.cpp key_sort.cpp rasteriser.cpp
                                   seen_parts.cpp spots.cpp)
weft_add_kernels(weft_render footprints.kernel.cpp prepare.kernel.cpp scatter.kernel.cpp
                 shade_fragments.kernel.cpp spots.kernel.cpp tiles.kernel.cpp)

if(CMAKE_CUDA_COMPILER_LOADED)
  target_sources(weft_render PRIVATE key_sort_cuda.cu)
  target_compile_definitions(weft_render PRIVATE WEFT_SORTS_ON_GPU)
endif()
