weft_test(rank_cells USES frame SOURCES
  block.cpp
  deal_test.cpp
  partition_test.cpp
  series_test.cpp
)
