weft_module(data USES core comm SOURCES
  partition.cpp
  value_type.cpp
)
