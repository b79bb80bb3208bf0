weft_test(scene SOURCES colormaps_test.cpp display_file_test.cpp scene_file_test.cpp
          scene_json_test.cpp USES display)
