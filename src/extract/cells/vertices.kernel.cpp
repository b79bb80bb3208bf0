// From the ends of segments to shared vertices, and the values that a surface carries.

#include "extract/cells/level.kernel.h"

namespace weft::WEFT_TARGET {

WEFT_KERNEL std::uint32_t end_of_word(const EndTable& table, std::int64_t word) {
  return static_cast<std::uint32_t>(min<std::int64_t>((word + 1) * word_bits, table.end_count));
}

template <>
WEFT_KERNEL void run(const EnterEndsJob& job, std::int64_t word) {
  const EndTable table = job.table;
  for (std::uint32_t end = word * word_bits; end < end_of_word(table, word); ++end) {
    const Crossing mine = table.ends[end];
    const std::uint64_t hash = (std::uint64_t{mine.under} << 32 | mine.over) * 0x9e3779b97f4a7c15;
    table.firsts[end] = ((hash ^ hash << 29) >> 32) * table.slot_count >> 32;
    prefetch(table.slots + table.firsts[end]);
  }
  for (std::uint32_t end = word * word_bits; end < end_of_word(table, word); ++end) {
    const Crossing mine = table.ends[end];
    std::uint32_t slot = table.firsts[end];
    for (;; slot = slot + 1 == table.slot_count ? 0 : slot + 1) {
      const std::uint32_t held = atomic_claim(table.slots + slot, ~end);
      if (held == 0) break;
      const Crossing other = table.ends[~held];
      if (other.under != mine.under || other.over != mine.over) continue;
      // The lowest index wins, so the order of threads leaves no trace.
      if (~end > held) atomic_max(table.slots + slot, ~end);
      break;
    }
    table.firsts[end] = slot;
  }
}
WEFT_EXPORT_JOB(EnterEndsJob);

template <>
WEFT_KERNEL void run(const FindFirstEndsJob& job, std::int64_t word) {
  const EndTable table = job.table;
  std::uint64_t bits = 0;
  for (std::uint32_t end = word * word_bits; end < end_of_word(table, word); ++end) {
    const std::uint32_t first = ~table.slots[table.firsts[end]];
    table.firsts[end] = first;
    bits |= std::uint64_t{first == end} << end % word_bits;
  }
  table.vertices.words[word] = bits;
}
WEFT_EXPORT_JOB(FindFirstEndsJob);

template <>
WEFT_KERNEL void run(const BlendPointsJob& job, std::int64_t word) {
  const std::int64_t components = job.components;
  if (const std::int64_t ahead = word + 2; ahead < job.at.words && lanes > 1)
    for (std::uint64_t bits = job.at.vertices.words[ahead]; bits != 0; bits &= bits - 1) {
      const Crossing end = job.at.ends[ahead * word_bits + lowest_bit(bits)];
      prefetch(job.from + end.under * components), prefetch(job.from + end.over * components);
      if (const float* values = job.at.level.values)
        prefetch(values + end.under), prefetch(values + end.over);
    }
  float* to = job.to + job.at.vertices.ranks[word] * components;
  for (std::uint64_t bits = job.at.vertices.words[word]; bits != 0; bits &= bits - 1) {
    const Crossing end = job.at.ends[word * word_bits + lowest_bit(bits)];
    const float part = part_at(job.at.level, job.at.positions, end);
    const float* under = job.from + end.under * components;
    const float* over = job.from + end.over * components;
    for (int c = 0; c < components; ++c)
      *to++ = end.under == end.over ? under[c] : under[c] + (over[c] - under[c]) * part;
  }
}
WEFT_EXPORT_JOB(BlendPointsJob);

template <>
WEFT_KERNEL void run(const CopyRimJob& job, std::int64_t item) {
  RimVertex& rim = job.rim[item];
  if (job.back)
    job.sums[rim.vertex] = {rim.sum, 0};
  else
    rim = {job.positions[rim.vertex], rim.vertex, job.sums[rim.vertex].total()};
}
WEFT_EXPORT_JOB(CopyRimJob);

template <>
WEFT_KERNEL void run(const FinishNormalsJob& job, std::int64_t vertex) {
  NormalSum sum = job.sums[vertex].total();
  const auto take_axis = [&]() WEFT_LAMBDA {
    const auto low = static_cast<std::int64_t>(sum << (64 - bits_an_axis)) >> (64 - bits_an_axis);
    sum = (sum - low) >> bits_an_axis;
    return static_cast<float>(low);
  };
  const Vec3f normal{take_axis(), take_axis(), take_axis()};
  job.normals[vertex] = normal * (1 / sqrt(max(dot(normal, normal), 1.f)));
}
WEFT_EXPORT_JOB(FinishNormalsJob);

template <>
WEFT_KERNEL void run(const CarryGroupsJob& job, std::int64_t primitive) {
  const FacesView& faces = job.faces;
  const std::int64_t components = job.components;
  std::uint32_t cell = job.groups[primitive];
  const float* boundary = nullptr;
  if (cell >= faces.cell_count) {
    const std::uint32_t face = cell - faces.cell_count;
    cell = faces.owner(face) == no_index ? faces.neighbours[face] : faces.owners[face];
    if (job.of_boundary && face >= faces.inner_count)
      boundary = job.of_boundary + (face - faces.inner_count) * components;
  }
  const float* from =
      boundary && !__builtin_isnan(*boundary) ? boundary : job.of_cells + cell * components;
  for (int c = 0; c < components; ++c) job.to[primitive * components + c] = from[c];
}
WEFT_EXPORT_JOB(CarryGroupsJob);

}  // namespace weft::WEFT_TARGET
