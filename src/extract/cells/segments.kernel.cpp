// From points and faces to segments.

#include <utility>

#include "core/crew.h"
#include "extract/cells/face_cut.kernel.h"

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

/// Whether all of a word's faces lie between two cells that count. Every cut is a segment then.
WEFT_KERNEL bool is_plain(const Tracing& tracing, std::int64_t word) {
  return tracing.sides && !tracing.faces.chosen &&
         (word + 1) * word_bits <= tracing.faces.inner_count;
}

/// What is known of a word's faces.
struct Marks {
  std::uint64_t unsettled;
  std::uint64_t faces = 0;  ///< Those that give segments.
  int segments = 0;
};

#if WEFT_LANES == 1

WEFT_KERNEL Marks first_look(const Tracing&, std::uint32_t) { return {~std::uint64_t{0}}; }

#else

/// The processor's own prefetching stops at each word that takes longer.
constexpr int points_ahead = 1024;

/// Takes a word's points `size` at a time, and notes the sides that the even and the odd ones are
/// on, four bits each. Plain loads beat gathers here.
template <int size>
WEFT_KERNEL bool is_any_crossed(const std::uint8_t* sides, const std::uint32_t* points,
                                std::uint32_t* seen) {
  std::uint32_t all = 0;
  for (int i = 0; i < word_bits; i += 4, points += 4 * size) {
    prefetch(points + points_ahead);
    WEFT_UNROLL
    for (int k = 0; k < 4; ++k) {
      const auto front = load<std::uint64_t>(points + k * size);
      const auto back = load<std::uint64_t>(points + k * size + size - 2);
      std::uint32_t even = sides[front & UINT32_MAX], odd = sides[front >> 32];
      if (size == 4) even |= sides[back & UINT32_MAX];
      odd |= sides[back >> 32];
      std::uint32_t both = even | odd << 4;
      asm("" : "+r"(both));  // or g++ packs four into a vector, at great cost
      all |= seen[i + k] = both;
    }
  }
  return is_crossed((all | all >> 4) & 15);
}

/// Settles a word of triangles or of quadrilaterals, if that is what it holds.
template <std::uint32_t size>
WEFT_KERNEL Marks look_at_equals(const std::uint8_t* sides, const std::uint32_t* starts,
                                 const std::uint32_t* points) {
  std::uint32_t seen[word_bits];
  if (!is_any_crossed<size>(sides, points, seen)) return {0};
  Marks marks{0};
  Mask unequal{};
  WEFT_UNROLL
  for (int i = 0; i < word_bits; i += lanes) {
    unequal |= load<Uint>(starts + i + 1) - load<Uint>(starts + i) != size;
    const Int even = load<Int>(seen + i) & 15, odd = load<Int>(seen + i) >> 4;
    const std::uint64_t crossed =
        mask_bits((((even | odd) & side::below) != 0) & ((even | odd) != side::below));
    const unsigned saddles = mask_bits(((even == side::below) & ((odd & side::below) == 0)) |
                                       ((odd == side::below) & ((even & side::below) == 0)));
    marks.faces |= crossed << i;
    marks.segments += count_bits(crossed) + (size == 4 ? count_bits(saddles) : 0);
  }
  return any(unequal) ? Marks{~std::uint64_t{0}} : marks;
}

/// At a plain word, which is dismissed without looking where each face begins.
WEFT_KERNEL Marks first_look(const Tracing& tracing, std::uint32_t first) {
  const std::uint8_t* sides = tracing.sides;
  const std::uint32_t* starts = tracing.faces.starts + first;
  const std::uint32_t* points = tracing.faces.points + starts[0];
  const std::uint32_t corners = starts[word_bits] - starts[0];
  // Only a word that is crossed needs all its starts, and a plane crosses few.
  for (int i = 0; i < (tracing.level.values ? word_bits : 1); i += 16)
    prefetch(starts + 8 * word_bits + i);
  if (corners == 4 * word_bits) return look_at_equals<4>(sides, starts, points);
  if (corners == 3 * word_bits) return look_at_equals<3>(sides, starts, points);
  constexpr int together = 16;
  Marks marks{0};
  for (int face = 0; face < word_bits; face += together) {
    const std::uint32_t* at = tracing.faces.points + starts[face];
    const std::uint32_t* end = tracing.faces.points + starts[face + together];
    std::uint8_t seen = 0;
    for (; end - at >= 4; at += 4) {
      prefetch(at + points_ahead);
      seen |= (sides[at[0]] | sides[at[1]]) | (sides[at[2]] | sides[at[3]]);
    }
    for (; at < end; ++at) seen |= sides[*at];
    if (is_crossed(seen)) marks.unsettled |= (bit_of(together) - 1) << face;
  }
  return marks;
}

#endif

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
  const auto first = static_cast<std::uint32_t>(word * word_bits);
  const std::uint32_t size = min<std::uint32_t>(word_bits, faces.count - first);
  const bool plain = is_plain(tracing, word);
  const bool may_show =
      (tracing.outline == Outline::patches || tracing.outline == Outline::below_level) &&
      (faces.chosen || first + size > faces.inner_count);
  const bool any_work = may_show || tracing.sides;
  auto [left, bits, segments] = plain
                                    ? first_look(tracing, first)
                                    : Marks{any_work ? ~std::uint64_t{0} >> (word_bits - size) : 0};
  if (crew_size > 1) left &= (bit_of(crew_size) + 1) << crew_member();
  for (; left != 0; left &= left - 1) {
    const std::uint32_t face = first + lowest_bit(left);
    const Ring ring = ring_of(faces, face);
    int count = 0;
    if (plain && ring.size - 1 < 32)
      count = count_bits(Ways(tracing.sides, ring).up);
    else if (const int seen = sides_seen(tracing.sides, ring);
             seen != side::above && (seen != side::below || may_show))
      FaceCut(tracing, face)
          .for_each_segment(
              seen, [&](Crossing, Crossing, std::uint32_t group, std::uint32_t other) WEFT_LAMBDA {
                ++count;
                if (min(group, other) >= faces.cell_count) atomic_max(job.any_shown, 1U);
              });
    bits |= std::uint64_t{count > 0} << (face - first);
    segments += count;
  }
  bits = crew_or(bits);
  if (crew_member() == 0) tracing.face_bits[word] = bits;
  if (crew_size == 1)
    tracing.word_segments[word] = segments;
  else if (segments > 0)
    atomic_add(tracing.word_segments + word, static_cast<std::uint64_t>(segments));
}
WEFT_EXPORT_JOB(MarkFacesJob);

template <>
WEFT_KERNEL void run(const TraceFacesJob& given, std::int64_t item) {
  const TraceFacesJob job = given;
  const Tracing& tracing = job.tracing;
  const auto seat_in = [&](std::uint32_t group) WEFT_LAMBDA {
    if (group != no_index) add_member(tracing.groups, group);
    return Seat{group, 0};
  };
  const FacesView& faces = tracing.faces;
  constexpr int words = TraceFacesJob::words_an_item(lanes);
  const auto first = static_cast<std::uint32_t>(item * words * word_bits);
  std::uint16_t marked[words * word_bits];
  int count = 0;
  for (std::uint32_t i = 0; i < min<std::uint32_t>(words * word_bits, faces.count - first);
       i += word_bits)
    for (std::uint64_t bits = tracing.face_bits[(first + i) / word_bits]; bits != 0;
         bits &= bits - 1)
      marked[count++] = i + lowest_bit(bits);

  std::uint64_t end = 2 * tracing.word_segments[item * words];
  const auto emit = [&](Crossing from, Crossing to, std::uint32_t group, std::uint32_t other)
                        WEFT_LAMBDA {
                          job.segments.ends[end] = from;
                          job.segments.ends[end + 1] = to;
                          job.segments.seats[end] = seat_in(group);
                          job.segments.seats[end + 1] = seat_in(other);
                          end += 2;
                        };
  // Marked faces lie far apart. Where they start is fetched first, and their points once it is
  // here.
  constexpr int lead = lanes;
  for (int i = -2 * lead; i < count; ++i) {
    if (i + 2 * lead < count) {
      const std::uint32_t face = first + marked[i + 2 * lead];
      prefetch(faces.starts + face), prefetch(faces.owners + face);
      if (face < faces.inner_count) prefetch(faces.neighbours + face);
    }
    if (i + lead >= 0 && i + lead < count)
      prefetch(faces.points + faces.starts[first + marked[i + lead]]);
    if (i < 0) continue;
    const std::uint32_t face = first + marked[i];
    // Chosen cells may touch across a seam by no more than an edge of inner faces.
    if (tracing.level.values && (face >= faces.inner_count || faces.chosen))
      atomic_max(job.first_rim_end, ~static_cast<std::uint32_t>(end));
    const FaceCut cut(tracing, face);
    if (is_plain(tracing, face / word_bits))
      cut.for_each_cut_between(faces.owners[face], faces.neighbours[face], emit);
    else
      cut.for_each_segment(sides_seen(tracing.sides, ring_of(faces, face)), emit);
  }
}
WEFT_EXPORT_JOB(TraceFacesJob);

template <>
WEFT_KERNEL void run(const TakeSeatsJob& given, std::int64_t item) {
  const TakeSeatsJob job = given;
  const Stint stint(job.stints, item);
  for (std::uint32_t first = stint.begin; first < stint.end; first += word_bits) {
    // Ranks first, or each would wait for the store before it.
    Seat* const seats = job.seats + first;
    const std::uint32_t count = min<std::uint32_t>(word_bits, stint.end - first);
    for (std::uint32_t i = 0; i < count; ++i)
      if (const std::uint32_t group = seats[i].group; group != no_index)
        seats[i] = {rank_in(job.groups, group), 0};
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::uint32_t rank = seats[i].group;
      if (rank == no_index) continue;
      const std::uint32_t before = stint.add(job.taken, rank, 1U);
      seats[i].place = stint.owns(rank) ? before : ~before;
    }
  }
}
WEFT_EXPORT_JOB(TakeSeatsJob);

template <>
WEFT_KERNEL void run(const SizeGroupsJob& job, std::int64_t word) {
  std::uint32_t rank = job.groups.ranks[word];
  for (std::uint64_t bits = job.groups.words[word]; bits != 0; bits &= bits - 1, ++rank) {
    const auto group = static_cast<std::uint32_t>(word * word_bits + lowest_bit(bits));
    const std::uint32_t links = job.taken[rank].total();
    // A hole in a flat cut has three links or more, and needs two spare ones.
    const bool flat = !job.curved && group < job.faces.cell_count && job.faces.is_solid(group);
    job.sizes[rank] = links + (flat ? (max(links, 3U) - 3) / 3 * 2 : 0);
    job.numbers[rank] = group;
  }
}
WEFT_EXPORT_JOB(SizeGroupsJob);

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
