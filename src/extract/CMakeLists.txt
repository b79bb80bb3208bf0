weft_module(extract USES data SOURCES derived_fields.cpp)
