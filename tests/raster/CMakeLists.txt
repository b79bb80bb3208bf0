weft_test(raster SOURCES coverage_test.cpp order_test.cpp scenes.cpp shading_test.cpp stroke_test.cpp
          USES render)
