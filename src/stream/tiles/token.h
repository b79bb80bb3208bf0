#pragma once

#include <cstdint>

#include "core/inline.h"

namespace weft::stream::tiles {

/// A symbol, and the context whose statistics it is coded by. Each takes a byte.
using Token = std::uint16_t;

/// For single values or lanes.
template <class Context, class Symbol>
WEFT_INLINE auto token_of(Context context, Symbol symbol) {
  return context << 8 | symbol;
}

/// Rows that one thread codes, into a stream of their own.
inline constexpr int band_rows = 64;

}  // namespace weft::stream::tiles
