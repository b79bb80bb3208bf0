weft_test(image SOURCES row_codec_test.cpp USES image)
