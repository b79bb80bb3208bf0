pkg_check_modules(picture_decoders REQUIRED IMPORTED_TARGET GLOBAL libpng libturbojpeg)

# Reading pictures back is for the tests alone, and goes through libraries that did not write them.
add_library(weft_test_pictures STATIC read_picture.cpp)
target_link_libraries(weft_test_pictures PUBLIC weft_test_support PRIVATE PkgConfig::picture_decoders)

weft_test(picture SOURCES picture_test.cpp USES picture test_pictures)
