weft_test(annotate SOURCES annotations_test.cpp ticks_test.cpp USES render)
