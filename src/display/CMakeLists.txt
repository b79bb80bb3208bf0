weft_module(display USES scene SOURCES checks.cpp display_file.cpp outputs.cpp panes.cpp room.cpp)
