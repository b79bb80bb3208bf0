weft_module(image SOURCES row_codec.cpp KERNELS row_codec.kernel.cpp USES core)
