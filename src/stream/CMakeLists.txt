weft_module(stream USES io SOURCES pacing/link_model.cpp pacing/pacer.cpp pacing/size_ladder.cpp)

add_subdirectory(lossy)
add_subdirectory(tiles)
