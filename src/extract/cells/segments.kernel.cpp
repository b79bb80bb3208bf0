// From points and faces to segments.

#include <utility>

#include "core/crew.h"
#include "extract/cells/level.kernel.h"

namespace weft::WEFT_TARGET {
namespace {

#if WEFT_LANES == 1

WEFT_KERNEL Float3 load_positions(const Vec3f* from) { return *from; }
WEFT_KERNEL void store_bytes(std::uint8_t* to, Int values) { *to = values; }

#else

template <int axis, int... i>
WEFT_KERNEL Float every_third(Float a, Float b, Float c, std::integer_sequence<int, i...>) {
  const Float two = __builtin_shufflevector(a, b, (3 * i + axis) % (2 * lanes)...);
  return __builtin_shufflevector(two, c, (3 * i + axis < 2 * lanes ? i : 3 * i + axis - lanes)...);
}

WEFT_KERNEL Float3 load_positions(const Vec3f* from) {
  const auto* all = reinterpret_cast<const Float*>(from);
  const auto a = load<Float>(all);
  const auto b = load<Float>(all + 1);
  const auto c = load<Float>(all + 2);
  constexpr std::make_integer_sequence<int, lanes> each;
  return {every_third<0>(a, b, c, each), every_third<1>(a, b, c, each),
          every_third<2>(a, b, c, each)};
}

WEFT_KERNEL void store_bytes(std::uint8_t* to, Int values) {
  using Bytes = std::uint8_t __attribute__((vector_size(lanes)));
  store(to, __builtin_convertvector(values, Bytes));
}

#endif

/// All the sides that the corners of some faces are on.
WEFT_KERNEL int sides_seen(const Tracing& tracing, std::uint32_t face, std::uint32_t end_face) {
  const std::uint8_t* sides = tracing.sides;
  if (!sides) return side::below;
  const std::uint32_t* at = tracing.faces.points + tracing.faces.starts[face];
  const std::uint32_t* end = tracing.faces.points + tracing.faces.starts[end_face];
  // Plain loads beat gathers here.
  std::uint8_t seen = 0;
  for (; end - at >= 4; at += 4)
    seen |= (sides[at[0]] | sides[at[1]]) | (sides[at[2]] | sides[at[3]]);
  for (; at < end; ++at) seen |= sides[*at];
  return seen;
}

WEFT_KERNEL bool is_crossed(int seen) { return (seen & side::below) && seen != side::below; }

/// Has no branch, which the processor would guess wrong on every other face.
WEFT_KERNEL int cuts_of_quad(const std::uint8_t* sides, const std::uint32_t* points) {
  const int a = sides[points[0]], b = sides[points[1]], c = sides[points[2]], d = sides[points[3]];
  const int ways_up = (((a & ~b) | (b & ~c)) & side::below) + (((c & ~d) | (d & ~a)) & side::below);
  return (a | b | c | d) & side::unknown ? 0 : ways_up;
}

/// The processor's own prefetching stops at each run of faces that takes longer.
WEFT_KERNEL void stream_ahead(const FacesView& faces, std::uint32_t face) {
  constexpr std::uint32_t lead = 256;
  if (faces.count - face <= 2 * lead) return;
  prefetch(faces.starts + face + 2 * lead);
  const std::uint32_t* points = faces.points + faces.starts[face + lead];
  prefetch(points), prefetch(points + 16), prefetch(points + 32), prefetch(points + 48);
}

/// Marked faces lie far apart. Where they start is fetched first, and their points once it is here.
WEFT_KERNEL void fetch_ahead(const Tracing& tracing, std::int64_t word) {
  constexpr std::int64_t lead = 16;
  const FacesView& faces = tracing.faces;
  if ((word + 2 * lead + 1) * word_bits > faces.inner_count) return;
  for (std::uint64_t bits = tracing.face_bits[word + 2 * lead]; bits != 0; bits &= bits - 1) {
    const std::int64_t face = (word + 2 * lead) * word_bits + lowest_bit(bits);
    prefetch(faces.starts + face + 1), prefetch(faces.owners + face),
        prefetch(faces.neighbours + face);
  }
  for (std::uint64_t bits = tracing.face_bits[word + lead]; bits != 0; bits &= bits - 1)
    prefetch(faces.points + faces.starts[(word + lead) * word_bits + lowest_bit(bits)]);
}

/// One face against the level.
class FaceCut {
 public:
  WEFT_KERNEL FaceCut(const Tracing& tracing, std::uint32_t face)
      : tracing_(tracing), face_(face), ring_(ring_of(tracing.faces, face)) {}

  /// Calls `emit(from, to, group, reverse_group)`; either group may be no_index.
  template <class Emit>
  WEFT_KERNEL void for_each_segment(int seen, const Emit& emit) const {
    const FacesView& faces = tracing_.faces;
    const std::uint32_t owner = faces.owner(face_);
    const std::uint32_t neighbour = faces.neighbour(face_);
    if ((seen & side::unknown) || (owner == no_index && neighbour == no_index)) return;
    const bool solid = faces.is_solid(owner == no_index ? neighbour : owner);

    if (is_crossed(seen) && (solid || tracing_.outline != Outline::below_level))
      for_each_cut([&](Crossing up, Crossing down) WEFT_LAMBDA {
        // Isosurfaces face lower values, and slices face the way of their normal.
        if (tracing_.level.values)
          emit(up, down, owner, neighbour);
        else
          emit(down, up, owner, neighbour);
      });

    if (!is_shown(seen, owner, neighbour, solid)) return;
    const std::uint32_t group = faces.cell_count + face_;
    const auto outline = [&](Crossing from, Crossing to) WEFT_LAMBDA {
      emit(from, to, owner == no_index ? no_index : group, owner == no_index ? group : no_index);
    };
    for (std::uint32_t i = 0; i < (ring_.size == 2 ? 1 : ring_.size); ++i) {
      const std::uint32_t next = ring_.after(i);
      if (!is_crossed(seen) || (is_below(i) && is_below(next)))
        outline(point(i), point(next));
      else if (is_below(i))
        outline(point(i), crossing(i));
      else if (is_below(next))
        outline(crossing(i), point(next));
    }
    if (is_crossed(seen) && ring_.size > 2) for_each_cut(outline);
  }

 private:
  [[nodiscard]] WEFT_KERNEL bool is_shown(int seen, std::uint32_t owner, std::uint32_t neighbour,
                                          bool solid) const {
    const FacesView& faces = tracing_.faces;
    if (tracing_.outline == Outline::none || (owner != no_index && neighbour != no_index))
      return false;
    if (face_ >= faces.inner_count && tracing_.covered[face_ - faces.inner_count]) return false;
    if (tracing_.outline == Outline::patches) return face_ >= faces.inner_count;
    if (seen != side::on) return tracing_.outline == Outline::below_level && (seen & side::below);
    if (!solid) return true;
    // A cell below the level makes this polygon itself, from the cuts of its other faces.
    return tracing_.outline == Outline::in_level && looks_up() == (owner == no_index);
  }

  [[nodiscard]] WEFT_KERNEL bool looks_up() const {
    const Vec3f* positions = tracing_.faces.positions;
    const Vec3f first = positions[ring_.points[0]];
    Vec3f area{};
    for (std::uint32_t i = 2; i < ring_.size; ++i)
      area =
          area + cross(positions[ring_.points[i - 1]] - first, positions[ring_.points[i]] - first);
    return dot(area, tracing_.level.normal) > 0;
  }

  [[nodiscard]] WEFT_KERNEL bool is_below(std::uint32_t corner) const {
    return tracing_.sides[ring_.points[corner]] == side::below;
  }
  /// Whether the edge from `corner` to the next crosses the level, upwards or else downwards.
  [[nodiscard]] WEFT_KERNEL bool crosses(std::uint32_t corner, bool upwards) const {
    return is_below(corner) == upwards && is_below(ring_.after(corner)) != upwards;
  }
  [[nodiscard]] WEFT_KERNEL Crossing point(std::uint32_t corner) const {
    return {ring_.points[corner], ring_.points[corner]};
  }
  [[nodiscard]] WEFT_KERNEL Crossing crossing(std::uint32_t corner) const {
    const std::uint32_t from = ring_.points[corner];
    const std::uint32_t to = ring_.points[ring_.after(corner)];
    return is_below(corner) ? between(from, to) : between(to, from);
  }
  [[nodiscard]] WEFT_KERNEL Crossing between(std::uint32_t under, std::uint32_t over) const {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only a level crosses a face
    return {tracing_.sides[over] == side::on ? over : under, over};
  }

  /// Joins each way up with a way down.
  template <class Join>
  WEFT_KERNEL void for_each_cut(const Join& join) const {
    int ways_up = 0;
    std::uint32_t up = 0;
    std::uint32_t down = 0;
    bool was_below = is_below(ring_.size - 1);
    for (std::uint32_t i = 0, before = ring_.size - 1; i < ring_.size; before = i++) {
      const bool below = is_below(i);
      ways_up += was_below > below;
      up = was_below > below ? before : up;
      down = was_below < below ? before : down;
      was_below = below;
    }
    if (ways_up == 1) return join(crossing(up), crossing(down));
    for (up = 0; up < ring_.size; ++up)
      if (crosses(up, true)) join(crossing(up), crossing(way_down(up)));
  }

  /// A field keeps the corners above it apart, as on regular grids. A plane meets a concave face
  /// along a line, on which the n-th way up goes with the n-th way down.
  [[nodiscard]] WEFT_KERNEL std::uint32_t way_down(std::uint32_t up) const {
    const bool by_rank = !tracing_.level.values;
    const int axis = by_rank ? axis_of_crossings() : 0;
    const int rank = by_rank ? rank_along(axis, up) : 0;
    std::uint32_t down = ring_.after(up);
    while (down != up && !(crosses(down, false) && (!by_rank || rank_along(axis, down) == rank)))
      down = ring_.after(down);
    return down;
  }

  [[nodiscard]] WEFT_KERNEL Vec3f position(std::uint32_t corner) const {
    const Vec3f* positions = tracing_.faces.positions;
    const Crossing at = crossing(corner);
    return positions[at.under] +
           (positions[at.over] - positions[at.under]) * part_at(tracing_.level, positions, at);
  }

  [[nodiscard]] WEFT_KERNEL int axis_of_crossings() const {
    Vec3f low{1e30f, 1e30f, 1e30f};
    Vec3f high = -low;
    for (std::uint32_t i = 0; i < ring_.size; ++i) {
      if (is_below(i) == is_below(ring_.after(i))) continue;
      const Vec3f at = position(i);
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = min(low[axis], at[axis]);
        high[axis] = max(high[axis], at[axis]);
      }
    }
    return longest_axis(high - low);
  }

  /// How many crossings in the same direction come before this one.
  [[nodiscard]] WEFT_KERNEL int rank_along(int axis, std::uint32_t corner) const {
    const Vec3f mine = position(corner);
    int rank = 0;
    for (std::uint32_t i = 0; i < ring_.size; ++i) {
      if (!crosses(i, is_below(corner))) continue;
      const Vec3f other = position(i);
      rank += other[axis] != mine[axis] ? other[axis] < mine[axis]
              : other == mine           ? i < corner
                                        : precedes(other, mine);
    }
    return rank;
  }

  const Tracing& tracing_;
  std::uint32_t face_;
  Ring ring_;
};

}  // namespace

template <>
WEFT_KERNEL void run(const ClassifyPointsJob& job, std::int64_t item) {
  const Level level = job.level;
  const std::int64_t end = min((item + 1) * job.run, job.points);
  Mask unknown{};
  for (std::int64_t i = item * job.run; i < end; i += lanes) {
    const Float value = level.values ? load<Float>(level.values + i)
                                     : height_over(level, load_positions(job.positions + i));
    const Float height = level.values ? value - level.offset : value;
    const Mask finite = value * 0.f == 0.f;
    Int sides = height < 0.f ? splat(side::below) : splat(side::above);
    sides = abs(height) <= level.tolerance ? splat(side::on) : sides;
    store_bytes(job.sides + i, finite ? sides : splat(side::unknown));
    unknown = unknown | ((!finite) & (lane_index() < static_cast<int>(end - i)));
  }
  if (any(unknown)) atomic_max(job.any_unknown, 1U);
}
WEFT_EXPORT_JOB(ClassifyPointsJob);

template <>
WEFT_KERNEL void run(const MarkFacesJob& job, std::int64_t word) {
  const Tracing& tracing = job.tracing;
  const FacesView& faces = tracing.faces;
  // A CPU dismisses several faces at once, without looking where each begins.
  constexpr std::uint32_t together = crew_size == 1 ? 16 : 1;
  const auto first = static_cast<std::uint32_t>(word * word_bits);
  const std::uint32_t end = first + min<std::uint32_t>(word_bits, faces.count - first);
  const bool may_show =
      (tracing.outline == Outline::patches || tracing.outline == Outline::below_level) &&
      (faces.chosen || end > faces.inner_count);
  const auto is_idle = [&](int seen) WEFT_LAMBDA {
    return seen == side::above || (seen == side::below && !may_show);
  };

  // Between two cells that both count, every cut is a segment, and their numbers need not be read.
  const bool plain = !faces.chosen && end <= faces.inner_count;

  std::uint64_t bits = 0;
  std::uint64_t segments = 0;
  for (std::uint32_t face = first + crew_member() * together; face < end;
       face += crew_size * together) {
    const std::uint32_t last = min(face + together, end);
    if (together > 1 && tracing.sides) stream_ahead(faces, face);
    if (together > 1 && is_idle(sides_seen(tracing, face, last))) continue;
    for (std::uint32_t one = face; one < last; ++one) {
      const Ring ring = ring_of(faces, one);
      int count = 0;
      if (plain && tracing.sides && ring.size == 4)
        count = cuts_of_quad(tracing.sides, ring.points);
      else if (const int seen = sides_seen(tracing, one, one + 1); !is_idle(seen))
        FaceCut(tracing, one).for_each_segment(seen, [&](auto...) WEFT_LAMBDA { ++count; });
      bits |= std::uint64_t{count > 0} << (one - first);
      segments += count;
    }
  }
  bits = crew_or(bits);
  if (crew_member() == 0) tracing.face_bits[word] = bits;
  if (crew_size == 1)
    tracing.word_segments[word] = segments;
  else if (segments > 0)
    atomic_add(tracing.word_segments + word, segments);
}
WEFT_EXPORT_JOB(MarkFacesJob);

template <>
WEFT_KERNEL void run(const TraceFacesJob& job, std::int64_t word) {
  const Tracing& tracing = job.tracing;
  const auto seat_in = [&](std::uint32_t group) WEFT_LAMBDA {
    if (group != no_index) add_member(tracing.groups, group);
    return Seat{group, 0};
  };
  if (crew_size == 1) fetch_ahead(tracing, word);
  std::uint64_t end = 2 * tracing.word_segments[word];
  for (std::uint64_t bits = tracing.face_bits[word]; bits != 0; bits &= bits - 1) {
    const auto face = static_cast<std::uint32_t>(word * word_bits + lowest_bit(bits));
    // Chosen cells may touch across a seam by no more than an edge of inner faces.
    if (tracing.level.values && (face >= tracing.faces.inner_count || tracing.faces.chosen))
      atomic_max(job.first_rim_end, ~static_cast<std::uint32_t>(end));
    FaceCut(tracing, face)
        .for_each_segment(sides_seen(tracing, face, face + 1),
                          [&](Crossing from, Crossing to, std::uint32_t group, std::uint32_t other)
                              WEFT_LAMBDA {
                                job.segments.ends[end] = from;
                                job.segments.ends[end + 1] = to;
                                job.segments.seats[end] = seat_in(group);
                                job.segments.seats[end + 1] = seat_in(other);
                                end += 2;
                              });
  }
}
WEFT_EXPORT_JOB(TraceFacesJob);

template <>
WEFT_KERNEL void run(const TakeSeatsJob& job, std::int64_t end) {
  const std::uint32_t group = job.seats[end].group;
  if (group == no_index) return;
  const std::uint32_t rank = rank_in(job.groups, group);
  const std::uint32_t place = atomic_add(job.group_sizes + rank, 1U);
  if (place == 0) job.group_numbers[rank] = group;
  // A hole in a flat cut has three links or more, and needs two spare ones.
  if (!job.curved && place >= 4 && group < job.faces.cell_count && job.faces.is_solid(group))
    atomic_add(job.group_sizes + rank, 1U);
  job.seats[end] = {rank, place};
}
WEFT_EXPORT_JOB(TakeSeatsJob);

template <>
WEFT_KERNEL void run(const CountMembersJob& job, std::int64_t word) {
  job.set.ranks[word] = count_bits(job.set.words[word]);
}
WEFT_EXPORT_JOB(CountMembersJob);

template <class Job>
WEFT_KERNEL bool passes(const Job& job, float value) {
  return job.invert ? value < job.low || value > job.high : value >= job.low && value <= job.high;
}

template <>
WEFT_KERNEL void run(const StrikeCellsJob& job, std::int64_t face) {
  const Ring ring = ring_of(job.faces, face);
  bool all_pass = true;
  for (std::uint32_t i = 0; i < ring.size; ++i) all_pass &= passes(job, job.values[ring.points[i]]);
  if (all_pass) return;
  job.cells[job.faces.owners[face]] = 0;
  if (face < job.faces.inner_count) job.cells[job.faces.neighbours[face]] = 0;
}
WEFT_EXPORT_JOB(StrikeCellsJob);

template <>
WEFT_KERNEL void run(const TestCellsJob& job, std::int64_t cell) {
  job.cells[cell] = passes(job, job.values[cell]);
}
WEFT_EXPORT_JOB(TestCellsJob);

}  // namespace weft::WEFT_TARGET
