target_sources(weft_io PRIVATE movie.cpp)

pkg_check_modules(ffmpeg IMPORTED_TARGET GLOBAL libavcodec>=58 libavformat libavutil)
if(ffmpeg_FOUND)
  weft_module(ffmpeg SOURCES ffmpeg.cpp USES picture)
  target_link_libraries(weft_ffmpeg PUBLIC PkgConfig::ffmpeg)
  weft_plugin(mp4 mp4.cpp)
  target_link_libraries(weft_plugin_mp4 PRIVATE weft_ffmpeg)
endif()
