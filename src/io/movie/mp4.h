#pragma once

#include "weft/movie.h"

/// What the MP4 plugin defines.
extern "C" void weft_create_movie(const std::string& path, const weft::MovieFormat& format,
                                  std::unique_ptr<weft::Movie>& movie);
