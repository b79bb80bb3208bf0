#include "io/mesh/triangulator.h"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

constexpr std::uint32_t clipped = UINT32_MAX;

template <class Point>
double turn(const Point& a, const Point& b, const Point& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

}  // namespace

void Triangulator::split(std::span<const std::uint32_t> polygon, std::uint32_t* triangles,
                         std::uint8_t* edge_flags) {
  if (polygon.size() == 3) {
    std::ranges::copy(polygon, triangles);
    *edge_flags = all_edges;
    return;
  }
  polygon_ = polygon;
  triangles_ = triangles;
  edge_flags_ = edge_flags;
  left_ = polygon.size();
  flatten();
  dents_.clear();
  for (std::uint32_t corner = 0; corner < left_; ++corner)
    if (turn_at(corner) <= 0) dents_.push_back(corner);

  // What is convex, or crosses itself and so has no right answer, becomes a fan.
  const std::uint32_t hub = dents_.empty() ? 0 : clip_ears();
  while (left_ > 2) clip(ring_[hub].next);
}

/// Projects along the axis nearest to the normal, so that the polygon runs anticlockwise.
void Triangulator::flatten() {
  const auto size = static_cast<std::uint32_t>(polygon_.size());
  const auto at = [&](std::uint32_t i) { return vector_cast<double>(positions_[polygon_[i]]); };
  Vec3 normal{0, 0, 0};
  for (std::uint32_t i = 1; i + 1 < size; ++i)
    normal = normal + cross(at(i) - at(0), at(i + 1) - at(0));
  int axis = std::abs(normal.x) > std::abs(normal.y) ? 0 : 1;
  if (std::abs(normal.z) > std::abs(normal[axis])) axis = 2;
  int u = (axis + 1) % 3, v = (axis + 2) % 3;
  if (normal[axis] < 0) std::swap(u, v);
  ring_.resize(size);
  for (std::uint32_t i = 0; i < size; ++i)
    ring_[i] = {at(i)[u], at(i)[v], i == 0 ? size - 1 : i - 1, i + 1 == size ? 0 : i + 1};
}

double Triangulator::turn_at(std::uint32_t corner) const {
  const Corner& here = ring_[corner];
  return turn(ring_[here.previous], here, ring_[here.next]);
}

bool Triangulator::is_ear(std::uint32_t corner) const {
  if (turn_at(corner) <= 0) return false;
  const Corner &b = ring_[corner], &a = ring_[b.previous], &c = ring_[b.next];
  const auto [low, high] = std::minmax({a.x, b.x, c.x});
  const auto x_of = [&](std::uint32_t dent) { return ring_[dent].x; };
  for (auto dent = std::ranges::lower_bound(dents_, low, {}, x_of);
       dent != dents_.end() && x_of(*dent) <= high; ++dent) {
    const Corner& p = ring_[*dent];
    // The bridge to a hole passes through its end points twice.
    const auto is_at = [&](const Corner& q) { return p.x == q.x && p.y == q.y; };
    if (p.next == clipped || is_at(a) || is_at(b) || is_at(c)) continue;
    if (turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0) return false;
  }
  return true;
}

void Triangulator::clip(std::uint32_t corner) {
  const std::uint32_t previous = ring_[corner].previous, next = ring_[corner].next;
  const auto original = [&](std::uint32_t from, std::uint32_t to) {
    return to == from + 1 || (to == 0 && from + 1 == polygon_.size());
  };
  for (const std::uint32_t each : {previous, corner, next}) *triangles_++ = polygon_[each];
  *edge_flags_++ = (original(previous, corner) ? 1 : 0) | (original(corner, next) ? 2 : 0) |
                   (original(next, previous) ? 4 : 0);
  ring_[previous].next = next;
  ring_[next].previous = previous;
  ring_[corner].next = clipped;
  --left_;
}

/// Clips while it can, and returns a corner that is left.
std::uint32_t Triangulator::clip_ears() {
  std::ranges::sort(dents_, {}, [&](std::uint32_t dent) { return ring_[dent].x; });
  std::uint32_t corner = 1;
  for (std::size_t misses = 0; left_ > 3 && misses < 2 * left_;) {
    const Corner here = ring_[corner];
    const auto repeats = [&](const Corner& a, const Corner& b) { return a.x == b.x && a.y == b.y; };
    // A triangle without area would hide its edges, so a straight corner goes only as a last
    // resort. A repeated point or a spike goes at once, since it turns neither way.
    const bool straight_allowed = misses >= left_ || repeats(here, ring_[here.next]) ||
                                  repeats(ring_[here.previous], ring_[here.next]);
    if ((straight_allowed && turn_at(corner) == 0) || is_ear(corner)) {
      clip(corner);
      corner = here.previous;
      misses = 0;
    } else {
      corner = here.next;
      ++misses;
    }
  }
  return corner;
}

}  // namespace weft
