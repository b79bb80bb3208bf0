#pragma once

#include <map>
#include <span>

#include "composite/contexts.h"
#include "composite/plan.h"

namespace weft::composite {

/// For skipping unchanged tiles: both ends of a link keep the pixels that have gone over it. They
/// paste the same parcels into them, and empty them for the same reasons, so they stay alike.
class Mirrors {
 public:
  /// `routes` are all those of one link, and `rasters` gets one for each.
  void prepare(FrameContext& context, const Pass& pass, std::span<const Route> routes,
               std::span<Raster> rasters);

 private:
  struct Mirror {
    std::uint64_t layout = 0;
    Buffer<std::byte> pixels;
  };
  std::map<std::pair<bool, int>, Mirror> mirrors_;
};

}  // namespace weft::composite
