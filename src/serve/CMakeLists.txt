find_package(Boost 1.74 REQUIRED CONFIG)
find_package(OpenSSL REQUIRED)

# The viewer goes into the program, so that there is nothing to install and no version to match.
set(viewer ${PROJECT_SOURCE_DIR}/viewer)
file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${viewer}
     ${viewer}/*.css ${viewer}/*.html ${viewer}/*.js ${viewer}/*.svg)
foreach(name IN LISTS names)
  string(MAKE_C_IDENTIFIER weft_viewer_${name} symbol)
  string(APPEND embedded "WEFT_EMBED(${symbol}, \"${viewer}/${name}\")\n")
  string(APPEND listed "      {\"${name}\", {${symbol}, ${symbol}_end}},\n")
endforeach()
configure_file(viewer_files.cpp.in viewer_files.cpp @ONLY)
list(TRANSFORM names PREPEND ${viewer}/)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/viewer_files.cpp PROPERTIES
                            OBJECT_DEPENDS "${names}")

weft_module(serve USES api display stream
            SOURCES conductor.cpp desk.cpp edits.cpp feed.cpp frame_coder.cpp frame_lock.cpp gate.cpp
            host.cpp hub.cpp hub_groups.cpp hub_wall.cpp messages.cpp network.cpp outlet.cpp question_queue.cpp
            questions.cpp replies.cpp requests.cpp screen_coder.cpp seating.cpp server.cpp shared_scene.cpp
            situ.cpp stepper.cpp thread_settings.cpp wall.cpp wall_feed.cpp wall_frame.cpp
            ${CMAKE_CURRENT_BINARY_DIR}/viewer_files.cpp)
target_link_libraries(weft_serve PRIVATE Boost::headers OpenSSL::SSL nlohmann_json::nlohmann_json
                      ${CMAKE_DL_LIBS})
# These take long to optimise, and handle a few small messages a frame.
set_source_files_properties(edits.cpp network.cpp replies.cpp PROPERTIES COMPILE_OPTIONS -Og)
