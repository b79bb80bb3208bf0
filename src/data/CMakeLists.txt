weft_module(data USES core comm KERNELS extremes.kernel.cpp SOURCES
  partition.cpp
  statistics.cpp
  threshold.cpp
  value_type.cpp
)
