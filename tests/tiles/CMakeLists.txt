include(judge.cmake)

weft_test(tiles SOURCES tiles_test.cpp USES stream)
weft_add_judge(test_tiles)
