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

/// Does the work of take_loop() without a branch, if the links form one loop and leave no choice.
template <int count>
WEFT_KERNEL bool take_only_loop(const Vec3f* vertices, Link* links) {
  Link given[count];
  Vec3f at[count];
  WEFT_UNROLL
  for (int i = 0; i < count; ++i) given[i] = links[i], at[i] = vertices[links[i].from];
  // Axis by axis, those that are not the least are put out of reach.
  unsigned least = (1 << count) - 1;
  WEFT_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    if (axis > 0 && count_bits(least) == 1) break;
    float low = __builtin_inff();
    WEFT_UNROLL
    for (int i = 0; i < count; ++i) low = min(low, least >> i & 1 ? at[i][axis] : low);
    WEFT_UNROLL
    for (int i = 0; i < count; ++i) least &= ~(unsigned{at[i][axis] != low} << i);
  }
  if (count_bits(least) != 1) return false;

  unsigned successors = 0;  // three bits each
  WEFT_UNROLL
  for (int i = 0; i < count; ++i) {
    unsigned matches = 1 << count;
    WEFT_UNROLL
    for (int k = 0; k < count; ++k) matches |= unsigned{given[k].from == given[i].to} << k;
    successors |= lowest_bit(matches) << 3 * i;
  }
  int order[count + 1]{lowest_bit(least)};
  unsigned visited = 0;
  WEFT_UNROLL
  for (int i = 0; i < count; ++i)
    visited |= 1 << order[i], order[i + 1] = successors >> 3 * order[i] & 7;
  if (visited != (1 << count) - 1 || order[count] != order[0]) return false;
  WEFT_UNROLL
  for (int i = 0; i < count; ++i) links[i] = given[order[i]];
  return true;
}

/// Moves a loop to the front of the links, starting at its least vertex. Returns its size.
WEFT_KERNEL std::uint32_t take_loop(const Vec3f* vertices, Link* links, std::uint32_t count) {
  if ((count == 4 && take_only_loop<4>(vertices, links)) ||
      (count == 3 && take_only_loop<3>(vertices, links)) ||
      (count == 5 && take_only_loop<5>(vertices, links)) ||
      (count == 6 && take_only_loop<6>(vertices, links)))
    return count;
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

/// Once in a loop, a link's `to` holds this bit if the side that starts there is the loop's own.
/// Above it, the first link holds the loop's size.
constexpr std::uint32_t own_side = 1;
WEFT_KERNEL std::uint32_t size_of_loop(const Link* loop) { return loop->to >> 1; }

WEFT_KERNEL Vec3f area_of(const Vec3f* vertices, const Link* loop, std::uint32_t size) {
  const Vec3f first = vertices[loop->from];
  Vec3f area{};
  for (std::uint32_t i = 2; i < size; ++i)
    area = area + cross(vertices[loop[i - 1].from] - first, vertices[loop[i].from] - first);
  return area;
}

/// Two axes on which a loop of some area runs anticlockwise.
class Projection {
 public:
  WEFT_KERNEL Projection(const Vec3f* vertices, const Vec3f& area) : vertices_(vertices) {
    const int axis = longest_axis(area);
    u_ = (axis + (area[axis] > 0 ? 1 : 2)) % 3;
    v_ = 3 - axis - u_;
  }
  WEFT_KERNEL Vec2f operator()(const Link& link) const {
    const auto* axes = reinterpret_cast<const float*>(vertices_ + link.from);
    return {axes[u_], axes[v_]};
  }

 private:
  const Vec3f* vertices_;
  int u_, v_;
};

/// Positive if the way from `a` over `b` to `c` turns left by more than about `angle`.
WEFT_KERNEL float turn(Vec2f a, Vec2f b, Vec2f c, float angle = 0) {
  const Vec2f in{b.x - a.x, b.y - a.y};
  const Vec2f out{c.x - b.x, c.y - b.y};
  return in.x * out.y - in.y * out.x - angle * max(in.x * out.x + in.y * out.y, 0.f);
}

/// A point in the middle of a straight side is no ear: its triangle would show no pixel.
WEFT_KERNEL bool bends(Vec2f a, Vec2f b, Vec2f c) { return turn(a, b, c, 1e-3f) > 0; }

/// Calls `visit(loop, before, corner, after)` on each corner of some loops.
template <class Visit>
WEFT_KERNEL void for_each_corner(Link* loop, const Link* end, const Visit& visit) {
  for (; loop != end; loop += size_of_loop(loop))
    for (std::uint32_t i = 0, size = size_of_loop(loop); i < size; ++i)
      visit(loop, loop[(i + size - 1) % size], loop[i], loop[(i + 1) % size]);
}

WEFT_KERNEL void reverse(Link* begin, Link* end) {
  for (; end - begin > 1; ++begin) swap(*begin, *--end);
}

/// A plane through a hollow cell gives a loop inside another. If the loop at `hole`, the last so
/// far, is such, this joins it to the one round it by a way there and back. That takes two spare
/// links from `end`, which the links yet to be chained move up to.
WEFT_KERNEL_CALL bool bridge(const Vec3f* vertices, Link* loops, Link* hole, Link* end) {
  const std::uint32_t size = size_of_loop(hole);
  const Vec3f area = area_of(vertices, loops, size_of_loop(loops));
  if (dot(area, area_of(vertices, hole, size)) >= 0) return false;
  const Projection flat(vertices, area);
  const Vec2f start = flat(*hole);
  Link* outer = nullptr;
  Link* pier = nullptr;
  float shortest = 1e30f;
  for_each_corner(
      loops, hole, [&](Link* loop, Link& before, Link& corner, Link& after) WEFT_LAMBDA {
        // Later holes lie wholly beyond this one's start, so a way back from there meets none.
        const Vec3f way = vertices[corner.from] - vertices[hole->from];
        if (dot(way, way) >= shortest || !precedes(way, Vec3f{})) return;
        const Vec2f at = flat(corner);
        const int sides =
            int{turn(flat(before), at, start) > 0} + int{turn(at, flat(after), start) > 0};
        bool free = sides >= (turn(flat(before), at, flat(after)) > 0 ? 2 : 1);
        for_each_corner(loops, hole, [&](Link*, Link&, Link& from, Link& to) WEFT_LAMBDA {
          free &= (turn(start, at, flat(from)) > 0) == (turn(start, at, flat(to)) > 0) ||
                  (turn(flat(from), flat(to), start) > 0) == (turn(flat(from), flat(to), at) > 0) ||
                  from.from == corner.from || to.from == corner.from;
        });
        if (free) outer = loop, pier = &corner, shortest = dot(way, way);
      });
  if (!pier) return false;

  Link* back = hole + size;
  end[0] = back[0];
  end[1] = back[1];
  back[0] = {hole->from, 0};
  back[1] = {pier->from, pier->to & own_side};
  pier->to &= ~own_side;
  hole->to = own_side;
  outer->to += (size + 2) << 1;
  reverse(pier + 1, hole);
  reverse(hole, back + 2);
  reverse(pier + 1, back + 2);
  return true;
}

/// Whether a split is to be preferred to the usual one. Rounding must not decide between equals.
WEFT_KERNEL bool is_better(float area, float usual, bool fullest) {
  return fullest ? area > usual * 1.00001f : area * 1.00001f < usual;
}

/// Most loops have four corners. One whose halves agree, and are no slivers, needs no ears.
WEFT_KERNEL bool split_quad(const Vec3f* vertices, const Link* loop, bool fullest,
                            std::uint32_t* indices, std::uint8_t* edge_flags) {
  Vec3f ears[4];
  WEFT_UNROLL
  for (int i = 0; i < 4; ++i) {
    const Vec3f corner = vertices[loop[i].from];
    ears[i] =
        cross(corner - vertices[loop[(i + 3) % 4].from], vertices[loop[(i + 1) % 4].from] - corner);
  }
  const auto area = [&](int i) WEFT_LAMBDA { return sqrt(dot(ears[i], ears[i])); };
  const float least = 1e-3f * (area(0) + area(2)) * (area(1) + area(3));
  if (!(min(dot(ears[0], ears[2]), dot(ears[1], ears[3])) > least)) return false;
  const int first = is_better(area(0) + area(2), area(1) + area(3), fullest);
  WEFT_UNROLL
  for (int i = 0; i < 6; ++i) indices[i] = loop[(first + i - i / 3) % 4].from;
  edge_flags[0] = edge_flags[1] = 3;
  return true;
}

/// Splits a loop into two triangles fewer than it has corners, by cutting off ears. It is used up.
class EarCutter {
 public:
  WEFT_KERNEL EarCutter(const Vec3f* vertices, Link* loop)
      : vertices_(vertices),
        corners_(loop),
        size_(size_of_loop(loop)),
        projection_(vertices, area_of(vertices, loop, size_)) {
    loop->to &= own_side;
  }

  /// A warped convex loop gets diagonals that give little area, or much if `fullest`, which is how
  /// isosurfaces of regular grids are split.
  WEFT_KERNEL void cut(bool fullest, std::uint32_t* indices, std::uint8_t* edge_flags) {
    const bool convex = size_ == 3 || is_convex();
    for (std::uint32_t ear = 1; size_ >= 3; --size_) {
      if (size_ > 3 && !convex) ear = find_ear(ear % size_);
      if (size_ > 3 && convex) ear = better_ear(fullest);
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
  [[nodiscard]] WEFT_KERNEL Vec2f flat(std::uint32_t i) const { return projection_(corners_[i]); }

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

  /// Of the two ways to split the first four corners.
  [[nodiscard]] WEFT_KERNEL std::uint32_t better_ear(bool fullest) const {
    return is_better(area(1, 2, 3) + area(0, 1, 3), area(0, 1, 2) + area(0, 2, 3), fullest) ? 2 : 1;
  }

  const Vec3f* vertices_;
  Link* corners_;
  std::uint32_t size_;
  Projection projection_;
};

WEFT_KERNEL void add_normal(const Vec3f* vertices, const Link* loop, const Stint& stint,
                            SplitSum<NormalSum>* sums) {
  const std::uint32_t size = size_of_loop(loop);
  const Vec3f area = area_of(vertices, loop, size);
  const float square = dot(area, area);
  if (!(square > 1e-36f)) return;
  const auto whole = vector_cast<std::int64_t>(area * (unit_normal / sqrt(square)));
  constexpr std::int64_t next = std::int64_t{1} << bits_an_axis;
  const auto normal = static_cast<NormalSum>(whole.x + next * (whole.y + next * whole.z));
  for (std::uint32_t i = 0; i < size; ++i) stint.add(sums, loop[i].from, normal);
}

WEFT_KERNEL void split(const FillPrimitivesJob& job, Link* loop, bool is_face,
                       std::int64_t triangle) {
  const Vec3f* vertices = job.groups.vertices;
  const std::uint32_t size = size_of_loop(loop);
  std::uint32_t* indices = job.triangles.indices + 3 * triangle;
  std::uint8_t* edge_flags = job.edge_flags + triangle;

  // The two sides of a baffle are split the same way round, or they would cut through each other.
  const bool turned = is_face && precedes(vertices[loop[size - 1].from], vertices[loop[1].from]);
  if (turned) reverse(loop + 1, loop + size);
  if (size != 4 || !split_quad(vertices, loop, job.groups.curved, indices, edge_flags))
    EarCutter(vertices, loop).cut(job.groups.curved, indices, edge_flags);
  for (std::uint32_t i = 0; turned && i < size - 2; ++i, indices += 3) {
    const std::uint32_t second = indices[1];
    indices[1] = indices[2];
    indices[2] = second;
    edge_flags[i] = (edge_flags[i] & 1) << 2 | (edge_flags[i] & 2) | edge_flags[i] >> 2;
  }
}

WEFT_KERNEL void fill_group(const FillPrimitivesJob& job, const Stint& stint, std::int64_t group) {
  const Groups& groups = job.groups;
  Link* links = groups.links + groups.starts[group];
  const auto sign = [&](const PrimitiveOutput& output, const std::uint32_t* starts) WEFT_LAMBDA {
    for (std::uint32_t i = starts[group]; output.groups && i < starts[group + 1]; ++i)
      output.groups[i] = groups.numbers[group];
  };

  if (is_loose(groups, group)) {
    for (std::int64_t i = groups.lines[group]; i < groups.lines[group + 1]; ++i, ++links) {
      job.lines.indices[2 * i] = links->from;
      job.lines.indices[2 * i + 1] = links->to;
    }
    for (std::int64_t i = groups.points[group]; i < groups.points[group + 1]; ++i, ++links)
      job.points.indices[i] = links->from;
    sign(job.lines, groups.lines);
    sign(job.points, groups.points);
    return;
  }
  for (std::int64_t triangle = groups.triangles[group]; triangle < groups.triangles[group + 1];) {
    const std::uint32_t size = size_of_loop(links);
    if (size >= 3 && job.normal_sums) add_normal(groups.vertices, links, stint, job.normal_sums);
    if (size >= 3) split(job, links, groups.numbers[group] >= groups.faces.cell_count, triangle);
    triangle += max(size, 2U) - 2;
    links += size;
  }
  sign(job.triangles, groups.triangles);
}

}  // namespace

template <>
WEFT_KERNEL void run(const SeatLinksJob& job, std::int64_t segment) {
  const std::uint32_t from = job.first_vertex + rank_in(job.vertices, job.firsts[2 * segment]);
  const std::uint32_t to = job.first_vertex + rank_in(job.vertices, job.firsts[2 * segment + 1]);
  const auto put = [&](const Seat& seat, const Link& link) WEFT_LAMBDA {
    if (seat.group == no_index) return;
    const std::uint32_t from_back = seat.place >> 31;
    job.groups.links[job.groups.starts[seat.group + from_back] + seat.place] = link;
  };
  put(job.seats[2 * segment], {from, to});
  put(job.seats[2 * segment + 1], {to, from});
  if (2 * segment < job.first_rim_end) return;
  job.rim[2 * segment - job.first_rim_end] = from;
  job.rim[2 * segment - job.first_rim_end + 1] = to;
}
WEFT_EXPORT_JOB(SeatLinksJob);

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
    for (Link* loop = links; loop != end;) {
      std::uint32_t size = take_loop(groups.vertices, loop, end - loop);
      for (std::uint32_t i = 0; i < size; ++i) loop[i].to = own_side;
      loop->to |= size << 1;
      triangles += max(size, 2U) - 2;
      if (loop != links && !groups.curved && size >= 3 && all_end - end >= 2 &&
          bridge(groups.vertices, links, loop, end))
        size += 2, end += 2, triangles += 4;
      loop += size;
    }
  }
  groups.triangles[group] = triangles;
}
WEFT_EXPORT_JOB(ChainLinksJob);

template <>
WEFT_KERNEL void run(const FillPrimitivesJob& given, std::int64_t item) {
  const FillPrimitivesJob job = given;
  Stint stint(job.stints, item);
  stint.first_owned += job.first_vertex;
  for (std::uint32_t group = stint.begin; group < stint.end; ++group) fill_group(job, stint, group);
}
WEFT_EXPORT_JOB(FillPrimitivesJob);

}  // namespace weft::WEFT_TARGET
