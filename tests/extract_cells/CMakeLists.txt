weft_test(extract_cells USES extract SOURCES
  average_test.cpp
  samples_test.cpp
  surfaces_test.cpp
)
