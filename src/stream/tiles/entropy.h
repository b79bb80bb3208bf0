#pragma once

#include <bit>
#include <span>

#include "stream/frame.h"
#include "stream/tiles/token.h"

namespace weft::stream::tiles {

static_assert(std::endian::native == std::endian::little);

/// Appends the tokens' statistics, then each band as a rANS stream. The tokens are overwritten.
void append_coded(std::span<const std::span<Token>> bands, int contexts, Bytes& out);

}  // namespace weft::stream::tiles
