# libweft-gl.so: the adapter for OpenGL programs. Nothing else in weft uses OpenGL.
find_package(OpenGL QUIET COMPONENTS OpenGL EGL)
if(NOT TARGET OpenGL::EGL)
  message(STATUS "Skipping the OpenGL adapter: it needs the headers of EGL and OpenGL")
  return()
endif()

add_library(weft_gl SHARED adapter.cpp context.cpp draw_back.cpp read_back.cpp settings.cpp)
target_include_directories(weft_gl PRIVATE ..)
target_link_libraries(weft_gl PUBLIC weft::composite PRIVATE OpenGL::OpenGL OpenGL::EGL fmt::fmt)
weft_shared_library(weft_gl gl weft-gl)
