weft_test(cell_volumes USES render SOURCES cell_volumes_test.cpp solids.cpp)
