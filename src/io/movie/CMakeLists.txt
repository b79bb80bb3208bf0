target_sources(weft_io PRIVATE movie.cpp)

pkg_check_modules(ffmpeg IMPORTED_TARGET GLOBAL libavcodec>=58 libavformat libavutil libswscale)
if(ffmpeg_FOUND)
  weft_plugin(mp4 mp4.cpp)
  target_link_libraries(weft_plugin_mp4 PRIVATE PkgConfig::ffmpeg)
endif()
