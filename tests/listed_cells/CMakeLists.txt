weft_test(listed_cells USES io SOURCES
  faces_test.cpp
  shares_test.cpp
)
