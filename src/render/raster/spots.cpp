#include "render/raster/spots.h"

#include <algorithm>
#include <bit>

#include "core/launch.h"
#include "core/room.h"

namespace weft::raster {

void SpotStamper::draw(Device device, const SpotPass& pass) {
  const Rect& drawn = pass.pass.drawn;
  const std::int64_t count = pass.spots.count;
  if (lane_count(device) == 1) {
    const SpotScatter scatter{pass, room_for(pixels_, device, pass.pass.lens.size.pixels())};
    const std::int64_t pixels = std::int64_t{drawn.width()} * drawn.height();
    launch(device, CopyPixelsJob{scatter, false}, pixels, 16384);
    launch(device, ScatterSpotsJob{scatter}, count, 4096);
    launch(device, CopyPixelsJob{scatter, true}, pixels, 16384);
    return;
  }
  const std::size_t room = std::bit_ceil(std::max<std::size_t>(count, widest_lanes));
  float* const floats = room_for(projected_, device, 3 * room);
  const ProjectSpotsJob projecting{
      pass, {floats, floats + room, floats + 2 * room, room_for(colors_, device, room)}};
  launch_lanes(device, projecting, count);
  // A band should fit a core's cache, and each costs a look at every spot's row.
  const int rows = std::clamp(drawn.height() / (8 * thread_count()), 8, 32);
  launch(device, StampSpotsJob{projecting, rows}, (drawn.height() + rows - 1) / rows);
}

}  // namespace weft::raster
