find_package(Freetype REQUIRED GLOBAL)

# The font goes into the program, which so needs no file on the nodes of a cluster.
find_file(WEFT_FONT DejaVuSans.ttf DOC "The TrueType font for annotations"
          PATHS /usr/share ${CMAKE_PREFIX_PATH} ENV CMAKE_PREFIX_PATH ENV CONDA_PREFIX
          PATH_SUFFIXES fonts/truetype/dejavu fonts/dejavu-sans-fonts fonts/dejavu fonts/TTF
                        fonts/truetype fonts share/fonts)
if(NOT WEFT_FONT)
  message(FATAL_ERROR "DejaVuSans.ttf not found: install fonts-dejavu-core or set WEFT_FONT.")
endif()

target_sources(weft_render PRIVATE annotations.cpp axes_mark.cpp canvas.cpp font.cpp legend.cpp
                                   ticks.cpp)
target_link_libraries(weft_render PRIVATE Freetype::Freetype)
set_source_files_properties(font.cpp TARGET_DIRECTORY weft_render PROPERTIES
                            COMPILE_DEFINITIONS WEFT_FONT="${WEFT_FONT}"
                            OBJECT_DEPENDS "${WEFT_FONT}")
