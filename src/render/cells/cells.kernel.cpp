// Rays come in by the doors of their bin, in order, and walk from cell to cell until they are
// outside again. The lanes of a packet that are in the same cell cross it together.

#include "render/cells/blender.kernel.h"
#include "render/cells/hexahedra.kernel.h"

namespace weft::WEFT_TARGET {
namespace {

using cells::DoorBins;
using cells::ViewPoint;

/// A ray that gets no further in so many cells is going round in circles, in a broken mesh.
constexpr int most_stalls = 256;

/// The doors of a bin that a packet may still need. Most are missed or passed at the first look.
class DoorList {
 public:
  WEFT_KERNEL void begin(const DoorBins& bins, const PacketPlace& packet) {
    const int bin = bins.bin_at(packet.left, packet.top);
    unlisted_ = bins.starts[bin];
    end_ = bins.starts[bin + 1];
    count_ = 0;
  }

  /// Calls `needed` on each one's place, and forgets those for which it is false, as room allows.
  template <class Needed>
  WEFT_KERNEL void sift(const DoorBins& bins, const Needed& needed) {
    const std::uint32_t listed = count_, first = unlisted_;
    count_ = 0;
    bool fits = true;
    for (std::uint32_t i = 0; i < listed + (end_ - first); ++i) {
      const std::uint32_t place = i < listed ? listed_[i] : bins.places[first + (i - listed)];
      const bool kept = needed(place);
      fits = fits && (!kept || count_ < room);
      if (fits && kept) listed_[count_++] = place;
      if (fits && i >= listed) ++unlisted_;
    }
  }

 private:
  static constexpr std::uint32_t room = 16 * lanes;

  std::uint32_t unlisted_, end_, count_;
  std::uint32_t listed_[room];
};

struct Walker : PacketPlace {
  Sights sights;
  Float last_z;
  Float door_z;  ///< Of the last door, or endless if the ray is done.
  Int door;
  Mask more_doors;

  Exit ray;
  std::uint32_t cell;  ///< The one to cross next, or none between runs.
  Crossing from;       ///< Where the last passage began.
  Mask unblended;      ///< Passages wait until a lane has two, so that more are blended at once.
  Float farthest;
  Int stalls;

  Blender blender;
  Float peak, peak_z;
  DoorList doors;

  WEFT_KERNEL void begin(const WalkJob& job) {
    sights = {right(job.rays), up(job.rays)};
    last_z = opaque_z(job.rays, *this);
    door_z = wanted_by(job.rays) ? splat(-endless) : splat(endless);
    door = Int{};
    doors.begin(job.bins, *this);
    unblended = Mask{};
    cell = cells::no_cell;
    blender.begin(job, *this);
    peak = peak_z = Float{};
  }

  /// Crosses one cell. Each step of a walk waits for the one before, so short turns let a CPU work
  /// on several packets at once.
  WEFT_KERNEL bool advance(const WalkJob& job) {
    if (cell == cells::no_cell && !begin_run(job)) return false;
    const Mask inside = ray.beyond == cell_in_lanes(cell);
    if (any(unblended & inside)) take_passages(job);
    from.take(job.cells, inside, ray.at);
    cross_cell(job.cells, sights, cell, inside, ray);
    unblended = unblended | inside;
    stalls = ray.at.z > farthest ? Int{} : inside ? stalls + 1 : stalls;
    farthest = max(ray.at.z, farthest);
    const Mask goes_on = (ray.at.z < last_z) & (stalls < most_stalls) & blender.sees_more();
    ray.beyond = goes_on ? ray.beyond : cell_in_lanes(cells::no_cell);
    choose_cell(job);
    return true;
  }

  WEFT_KERNEL void finish(const WalkJob& job) const {
    if (!job.peaks) return;
    float pixels[lanes];
    store(pixels, sounded_peak(job.rays.soundings, peak, peak_z));
    write_packet(*this, job.rays, pixels, job.peaks);
  }

 private:
  /// Ends the last run, if there was one. Returns whether any ray has another.
  WEFT_KERNEL bool begin_run(const WalkJob& job) {
    if (any(unblended)) {
      take_passages(job);
      if (!job.peaks) blender.end_run(job, ray.at.z);
      door_z = more_doors & blender.sees_more() ? door_z : splat(endless);
    }
    if (any(door_z < endless)) find_door(job);
    if (!any(door_z < endless)) return false;
    if (!job.peaks) blender.begin_run(job, ray.at);
    from = ray.at;
    farthest = ray.at.z;
    stalls = Int{};
    choose_cell(job);
    return true;
  }

  /// The hindmost ray goes first, so that the others are still there when it gets to their cell.
  WEFT_KERNEL void choose_cell([[maybe_unused]] const WalkJob& job) {
    const Float waiting = ray.beyond != cell_in_lanes(cells::no_cell) ? ray.at.z : splat(endless);
    cell = lane(ray.beyond, first_set(mask_bits(waiting == least(waiting))));
#if WEFT_LANES > 1
    if (cell != cells::no_cell) {
      __builtin_prefetch(job.cells.words + cell);
      __builtin_prefetch(job.cells.words + cell + 14);
    }
#endif
  }

  /// Doors go by z, then by place.
  WEFT_KERNEL void find_door(const WalkJob& job) {
    const SeenCells& cells = job.cells;
    Exit nearest{Crossing{splat(endless)}, cell_in_lanes(cells::no_cell)};
    Int chosen{};
    Mask more{};
    doors.sift(job.bins, [&](std::uint32_t place) WEFT_LAMBDA {
      const Face face = job.bins.doors + place;
      const auto number = static_cast<int>(place);
      Face rest = face;
      Mask ahead = sights.winding(cells, rest) == -cells.outwards;
      if (!any(ahead)) return false;
      const Crossing at = sights.crossing(cells, face);
      ahead = ahead & (at.z < last_z) & ((at.z > door_z) | ((at.z == door_z) & (door < number)));
      more = more | (ahead & (nearest.at.z < endless));
      const Mask first =
          ahead & ((at.z < nearest.at.z) | ((at.z == nearest.at.z) & (chosen > number)));
      nearest.at.take(cells, first, at);
      nearest.beyond = first ? cell_in_lanes(*face) : nearest.beyond;
      chosen = first ? splat(number) : chosen;
      return any(ahead);
    });
    door_z = nearest.at.z;
    door = chosen;
    more_doors = more;
    ray = nearest;
  }

  WEFT_KERNEL void take_passages(const WalkJob& job) {
    const Passage passage{from, ray.at};
    const Mask which = unblended;
    unblended = Mask{};
    if (!job.peaks) return blender.blend(job, passage, which, last_z);
    const Float front = max(passage.from.z, splat(job.rays.near_z));
    const Float back = min(passage.to.z, last_z);
    const Float at_front = passage.column_at(job.palette, front);
    const Float highest =
        which & (front < back) ? max(at_front, passage.column_at(job.palette, back)) : Float{};
    peak_z = floor(highest) > peak ? (at_front >= floor(highest) ? front : back) : peak_z;
    peak = max(peak, highest);
  }
};

/// Whether a face surely winds only the way that rays leave by. `corner` gives screen positions.
template <class MakeCorner>
WEFT_KERNEL bool faces_away(const SeenCells& cells, Face face, const MakeCorner& corner) {
  bool away = true;
  const auto check_turn = [&](const Vec3f& in, const Vec3f& out) {
    const float length = abs(in.x) + abs(in.y) + abs(out.x) + abs(out.y);
    const float turn = (in.y * out.x - in.x * out.y) * to_float(cells.outwards);
    away = away && turn > length * (0.01f + 1e-5f * length);
  };
  Vec3f first{}, last{};
  int edges = 0;
  for_each_edge(face, corner, [&](const Vec3f& from, const Vec3f& to) {
    if (edges++ == 0)
      first = to - from;
    else
      check_turn(last, to - from);
    last = to - from;
  });
  check_turn(last, first);
  return away;
}

/// The pixels whose lines of sight, in front of the eye or behind it, may come in by a face.
WEFT_KERNEL Rect pixels_around(const Rays& rays, const SeenCells& cells, Face face) {
  constexpr float margin = 0.125f;
  const Rect& all = rays.pixels;
  const Vec2f per_unit{1 / rays.pixel_size.x, 1 / rays.pixel_size.y};
  // In pixels, times w.
  const auto corner = [&](std::uint32_t index) {
    const ViewPoint& point = cells.points[index];
    return Vec3f{point.x * per_unit.x - rays.first_pixel.x * point.w,
                 -point.y * per_unit.y - rays.first_pixel.y * point.w, point.w};
  };
  Vec3f low{endless, endless, endless}, high = -low;
  int signs[2] = {};  // of the corners, against the picture's opposite sides
  for_each_edge(face, corner, [&](const Vec3f& at, const Vec3f&) {
    const Vec3f seen{at.x / at.z, at.y / at.z, at.z};
    for (int k = 0; k < 3; ++k) low[k] = min(seen[k], low[k]), high[k] = max(seen[k], high[k]);
    const auto side = [&](float along, int pixel) {
      return along > to_float(pixel) * at.z ? 1 : 2;
    };
    signs[0] |= side(at.x, all.left - 1) | side(at.x, all.right);
    signs[1] |= side(at.y, all.top - 1) | side(at.y, all.bottom);
  });
  if (signs[0] != 3 || signs[1] != 3) return {};
  if (low.z <= 0 && high.z >= 0) return all;
  const auto projected = [&](std::uint32_t index) {
    const Vec3f at = corner(index);
    return at / at.z;
  };
  if (faces_away(cells, face, projected)) return {};
  const auto after = [](float at) { return to_int(floor(min(max(at, -1.f), 1e6f))) + 1; };
  return all.within({after(low.x - margin), after(low.y - margin), after(high.x + margin),
                     after(high.y + margin)});
}

WEFT_KERNEL Vec3f combined(const Vector3<Vec3f>& axes, const Vec3f& v) {
  return axes.x * v.x + axes.y * v.y + axes.z * v.z;
}

}  // namespace

template <>
WEFT_KERNEL void run(const cells::ViewPointsJob& job, std::int64_t item) {
  const Vec3f at = combined(job.axes, job.positions[item] - job.eye) + job.offset;
  // Adding 0 turns -0 into 0, which must not count as below a ray at 0.
  job.points[item] = {at.x, at.y + 0.f, job.orthographic ? 1 : at.z, at.z, job.values[item]};
  if (job.gradients) job.slopes[item] = combined(job.gradient_axes, job.gradients[item]);
}
WEFT_EXPORT_JOB(cells::ViewPointsJob);

template <>
WEFT_KERNEL void run(const cells::BinDoorsJob& job, std::int64_t item) {
  const DoorBins& bins = job.bins;
  const Rect pixels = pixels_around(job.rays, job.cells, bins.doors + job.door_places[item]);
  for (int y = pixels.top & -DoorBins::side; y < pixels.bottom; y += DoorBins::side)
    for (int x = pixels.left & -DoorBins::side; x < pixels.right; x += DoorBins::side) {
      const std::uint32_t slot = atomic_add(bins.starts + bins.bin_at(x, y) + 1, 1U);
      if (bins.places) bins.places[slot] = job.door_places[item];
    }
}
WEFT_EXPORT_JOB(cells::BinDoorsJob);

template <>
WEFT_KERNEL void run(const WalkJob& job, std::int64_t item) {
  march_item<Walker>(job, item);
}
WEFT_EXPORT_JOB(WalkJob);

}  // namespace weft::WEFT_TARGET
