// From each group's links to loops, and from loops to triangles. Every choice goes by position.

#include "extract/cells/shared.kernel.h"
#include "extract/cells/surface_jobs.h"

namespace weft::WEFT_TARGET {
namespace {

WEFT_KERNEL void swap(Link& a, Link& b) {
  const Link held = a;
  a = b;
  b = held;
}

/// Whether a group's links are lines and points in their own right.
WEFT_KERNEL bool is_loose(const Groups& groups, std::int64_t group) {
  const FacesView& faces = groups.faces;
  if (!faces.solid) return false;
  const std::uint32_t number = groups.numbers[group];
  if (number < faces.cell_count) return !faces.solid[number];
  const std::uint32_t face = number - faces.cell_count;
  return !faces.solid[faces.owners[face]] && ring_of(faces, face).size < 3;
}

WEFT_KERNEL bool link_precedes(const Vec3f* vertices, const Link& a, const Link& b) {
  return vertices[a.from] == vertices[b.from] ? precedes(vertices[a.to], vertices[b.to])
                                              : precedes(vertices[a.from], vertices[b.from]);
}

/// Moves a loop to the front of the links, starting at its least vertex. Returns its size.
WEFT_KERNEL std::uint32_t take_loop(const Vec3f* vertices, Link* links, std::uint32_t count) {
  std::uint32_t least = 0;
  for (std::uint32_t i = 1; i < count; ++i)
    if (link_precedes(vertices, links[i], links[least])) least = i;
  swap(links[0], links[least]);
  std::uint32_t size = 1;
  for (; size < count && links[size - 1].to != links[0].from; ++size) {
    const std::uint32_t reached = links[size - 1].to;
    std::uint32_t next = 0;
    std::uint32_t choices = 0;
    for (std::uint32_t i = size; i < count; ++i) {
      next = links[i].from == reached ? i : next;
      choices += links[i].from == reached;
    }
    if (choices == 0) break;  // The cell is not closed.
    for (std::uint32_t i = size; choices > 1 && i < count; ++i)
      if (links[i].from == reached && link_precedes(vertices, links[i], links[next])) next = i;
    swap(links[size], links[next]);
  }
  return size;
}

/// Splits a loop into two triangles fewer than it has corners, by cutting off ears. It is used up:
/// a link's `to` comes to say whether the side that starts there is one of the loop's own.
class EarCutter {
 public:
  WEFT_KERNEL EarCutter(const Vec3f* vertices, Link* corners, std::uint32_t size)
      : vertices_(vertices), corners_(corners), size_(size) {
    Vec3f area{};
    for (std::uint32_t i = 2; i < size; ++i) area = area + cross(at(i - 1) - at(0), at(i) - at(0));
    const int axis = longest_axis(area);
    u_ = (axis + (area[axis] > 0 ? 1 : 2)) % 3;
    v_ = 3 - axis - u_;
    for (std::uint32_t i = 0; i < size; ++i) corners[i].to = 1;
  }

  /// With `fullest`, a convex loop gets the diagonals that enclose much area, as on regular grids.
  WEFT_KERNEL void cut(bool fullest, std::uint32_t* indices, std::uint8_t* edge_flags) {
    const bool convex = size_ == 3 || is_convex();
    for (std::uint32_t ear = 1; size_ >= 3; --size_) {
      if (size_ > 3 && !convex) ear = find_ear(ear % size_);
      if (size_ > 3 && convex && fullest) ear = fuller_ear();
      if (size_ == 3) ear = 1;
      Link& first = corners_[before(ear)];
      const Link last = corners_[after(ear)];
      *indices++ = first.from;
      *indices++ = corners_[ear].from;
      *indices++ = last.from;
      *edge_flags++ = first.to | corners_[ear].to << 1 | (size_ == 3 ? last.to << 2 : 0);
      first.to = 0;
      for (std::uint32_t i = ear + 1; i < size_; ++i) swap(corners_[i - 1], corners_[i]);
    }
  }

 private:
  [[nodiscard]] WEFT_KERNEL std::uint32_t before(std::uint32_t i) const {
    return (i == 0 ? size_ : i) - 1;
  }
  [[nodiscard]] WEFT_KERNEL std::uint32_t after(std::uint32_t i) const {
    return i + 1 == size_ ? 0 : i + 1;
  }
  [[nodiscard]] WEFT_KERNEL const Vec3f& at(std::uint32_t i) const {
    return vertices_[corners_[i].from];
  }
  /// In the plane where the loop runs anticlockwise.
  [[nodiscard]] WEFT_KERNEL Vec2f flat(std::uint32_t i) const {
    const auto* axes = reinterpret_cast<const float*>(&at(i));
    return {axes[u_], axes[v_]};
  }

  /// Positive if the way from `a` over `b` to `c` turns left by more than about `angle`.
  static WEFT_KERNEL float turn(Vec2f a, Vec2f b, Vec2f c, float angle = 0) {
    const Vec2f in{b.x - a.x, b.y - a.y};
    const Vec2f out{c.x - b.x, c.y - b.y};
    return in.x * out.y - in.y * out.x - angle * max(in.x * out.x + in.y * out.y, 0.f);
  }
  /// A point in the middle of a straight side is no ear: its triangle would show no pixel.
  static WEFT_KERNEL bool bends(Vec2f a, Vec2f b, Vec2f c) { return turn(a, b, c, 1e-3f) > 0; }

  [[nodiscard]] WEFT_KERNEL bool is_convex() const {
    bool convex = true;
    Vec2f a = flat(size_ - 2);
    Vec2f b = flat(size_ - 1);
    for (std::uint32_t i = 0; i < size_; ++i) {
      const Vec2f c = flat(i);
      convex &= bends(a, b, c);
      a = b;
      b = c;
    }
    return convex;
  }

  [[nodiscard]] WEFT_KERNEL bool is_ear(std::uint32_t ear) const {
    const Vec2f a = flat(before(ear));
    const Vec2f b = flat(ear);
    const Vec2f c = flat(after(ear));
    if (!bends(a, b, c)) return false;
    for (std::uint32_t i = after(after(ear)); i != before(ear); i = after(i)) {
      if (at(i) == at(before(ear)) || at(i) == at(ear) || at(i) == at(after(ear))) continue;
      const Vec2f p = flat(i);
      if (turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && !bends(c, p, a)) return false;
    }
    return true;
  }

  /// A loop that is twisted or has no area may have none. Then the smallest triangle does least
  /// harm.
  [[nodiscard]] WEFT_KERNEL std::uint32_t find_ear(std::uint32_t ear) const {
    for (std::uint32_t tries = 0; tries < size_; ++tries, ear = after(ear))
      if (is_ear(ear)) return ear;
    for (std::uint32_t i = 0; i < size_; ++i)
      if (area(before(i), i, after(i)) < area(before(ear), ear, after(ear))) ear = i;
    return ear;
  }

  [[nodiscard]] WEFT_KERNEL float area(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    const Vec3f normal = cross(at(b) - at(a), at(c) - at(a));
    return sqrt(dot(normal, normal));
  }

  /// The better way to split the first four corners.
  [[nodiscard]] WEFT_KERNEL std::uint32_t fuller_ear() const {
    return area(0, 1, 2) + area(0, 2, 3) >= area(1, 2, 3) + area(0, 1, 3) ? 1 : 2;
  }

  const Vec3f* vertices_;
  Link* corners_;
  std::uint32_t size_;
  int u_, v_;
};

}  // namespace

template <>
WEFT_KERNEL void run(const SeatLinksJob& job, std::int64_t segment) {
  const std::uint32_t from = job.first_vertex + rank_in(job.vertices, job.firsts[2 * segment]);
  const std::uint32_t to = job.first_vertex + rank_in(job.vertices, job.firsts[2 * segment + 1]);
  const auto put = [&](const Seat& seat, const Link& link) WEFT_LAMBDA {
    if (seat.group != no_index) job.groups.links[job.groups.starts[seat.group] + seat.place] = link;
  };
  put(job.seats[2 * segment], {from, to});
  put(job.seats[2 * segment + 1], {to, from});
}
WEFT_EXPORT_JOB(SeatLinksJob);

/// Leaves each loop's size in the `to` of its first link.
template <>
WEFT_KERNEL void run(const ChainLinksJob& job, std::int64_t group) {
  const Groups& groups = job.groups;
  Link* links = groups.links + groups.starts[group];
  Link* const all_end = groups.links + groups.starts[group + 1];
  Link* end = all_end;
  for (Link* link = end; link-- != links;)
    if (link->from == link->to) swap(*link, *--end);

  std::uint32_t triangles = 0;
  if (is_loose(groups, group)) {
    groups.lines[group] = end - links;
    groups.points[group] = all_end - end;
  } else {
    for (Link* rest = end; rest != all_end; ++rest) rest->to = 1;
    for (; links != end; links += links->to) {
      const std::uint32_t size = take_loop(groups.vertices, links, end - links);
      links->to = size;
      triangles += max(size, 2U) - 2;
    }
  }
  groups.triangles[group] = triangles;
}
WEFT_EXPORT_JOB(ChainLinksJob);

template <>
WEFT_KERNEL void run(const FillPrimitivesJob& job, std::int64_t group) {
  const Groups& groups = job.groups;
  Link* links = groups.links + groups.starts[group];
  const Link* end = groups.links + groups.starts[group + 1];
  const auto sign = [&](const PrimitiveOutput& output, const std::uint32_t* starts) WEFT_LAMBDA {
    for (std::uint32_t i = starts[group]; output.groups && i < starts[group + 1]; ++i)
      output.groups[i] = groups.numbers[group];
  };

  if (is_loose(groups, group)) {
    for (std::int64_t i = groups.lines[group]; i < groups.lines[group + 1]; ++i, ++links) {
      job.lines.indices[2 * i] = links->from;
      job.lines.indices[2 * i + 1] = links->to;
    }
    for (std::int64_t i = groups.points[group]; links != end; ++i, ++links)
      job.points.indices[i] = links->from;
    sign(job.lines, groups.lines);
    sign(job.points, groups.points);
    return;
  }
  for (std::int64_t triangle = groups.triangles[group]; links != end;) {
    const std::uint32_t size = links->to;
    if (size >= 3) {
      EarCutter(groups.vertices, links, size)
          .cut(job.curved, job.triangles.indices + 3 * triangle, job.edge_flags + triangle);
      triangle += size - 2;
    }
    links += size;
  }
  sign(job.triangles, groups.triangles);
}
WEFT_EXPORT_JOB(FillPrimitivesJob);

}  // namespace weft::WEFT_TARGET
