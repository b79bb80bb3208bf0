#pragma once

#include "comm/segment.h"
#include "composite/pixels/rows.h"
#include "core/error.h"

namespace weft::composite {

/// Pixels that other ranks of the node may use where they lie.
struct Lent {
  SegmentAddress address;
  Raster raster;  ///< With its owner's pointers.

  [[nodiscard]] bool available() const { return address.sharing != Sharing::none; }

  [[nodiscard]] Raster borrow(int owner, ForeignSegments& segments) const {
    std::byte* start = segments.open(owner, address);
    if (!start)
      fail(
          "cannot open the {} bytes that rank {} shares\n  Raise the limits on address space and "
          "open files, or set shared_bytes to 0.",
          address.bytes, owner);
    Raster mine = raster;
    mine.color = start + (raster.color - address.start);
    if (raster.depth) mine.depth = start + (raster.depth - address.start);
    return mine;
  }
};

}  // namespace weft::composite
