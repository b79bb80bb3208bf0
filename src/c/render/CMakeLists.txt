# weft::weft: the readers, the renderer and the server, on top of weft::composite.
add_library(weft_render_library SHARED blocks.cpp situ.cpp)
weft_shared_library(weft_render_library weft weft-render)
target_link_libraries(weft_render_library PUBLIC weft::composite)
weft_hold_modules(weft_render_library serve stream plan api frame render flow extract display scene io picture
                  data)
