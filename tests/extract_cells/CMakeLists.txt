weft_test(extract_cells USES extract SOURCES
  samples_test.cpp
  surfaces_test.cpp
)
