pkg_check_modules(picture_codecs REQUIRED IMPORTED_TARGET GLOBAL libisal libjpeg libturbojpeg)

weft_module(picture SOURCES jpeg.cpp png.cpp write_picture.cpp yuv.cpp
            KERNELS yuv.kernel.cpp USES core)
target_link_libraries(weft_picture PRIVATE PkgConfig::picture_codecs)
target_link_libraries(weft_io PUBLIC weft_picture)
