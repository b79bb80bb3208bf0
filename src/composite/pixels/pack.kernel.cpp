#include "composite/pixels/blocks.kernel.h"
#include "composite/pixels/runs.kernel.h"

namespace weft::WEFT_TARGET {
namespace {

using namespace composite;

/// Calls `copy(packed bytes, the raster's bytes, length)` for all that a packed row holds.
template <class Copy>
WEFT_KERNEL void pair_runs(const Source& packed, const Raster& raster, Row row, const Copy& copy) {
  const int color_bytes = packed.pixel.color_bytes;
  Runs runs;
  for (runs.start(packed, row); runs.begin != Runs::past_the_end; runs.next()) {
    const std::size_t count = runs.end - runs.begin;
    copy(runs.color, raster.color_at(runs.begin, row, color_bytes), count * color_bytes);
    if (runs.depth) copy(runs.depth, raster.depth_at(runs.begin, row), count * 4);
  }
}

}  // namespace

template <>
WEFT_KERNEL void run(const PackJob& job, std::int64_t item) {
  const Row row = job.rows.at(item);
  const PackedShape shape = job.source.shape(job.rows.turns.count());
  PackedRow* entry = shape.entry(job.packed, static_cast<int>(item));
  const auto directory = static_cast<std::uint32_t>(shape.directory_bytes() / packed_alignment);
  if (!row.crosses(job.source.drawn)) {
    *entry = {directory, 0};
    for (int word = 0; word < shape.mask_words(); ++word) mask_of(entry)[word] = 0;
    return;
  }

  const Blocks blocks(job.source.raster, shape, row, job.blank);
  std::uint32_t count = 0;
  std::uint32_t drawn_count = 0;
  for (int word = 0; word < shape.mask_words(); ++word) {
    const std::uint64_t drawn = blocks.drawn_mask(word);
    std::uint64_t mask = drawn;
    if (job.mirror.color) {
      const Blocks before(job.mirror, shape, row, job.blank);
      mask = mask_where(64 * word, shape.blocks(), [&](int block) {
        return (drawn >> block % 64 & 1) != 0 ? blocks.differs(before, block) : before.drawn(block);
      });
    }
    mask_of(entry)[word] = mask;
    count += blocks.pixels(mask, word);
    drawn_count += blocks.pixels(drawn, word);
  }
  const auto reserve = [&](int counter, std::uint32_t pixels) {
    const auto units = static_cast<std::uint32_t>(shape.row_bytes(pixels) / packed_alignment);
    // An atomic addition would wait until the last row has left the core.
    return job.on_one_thread ? (job.used[counter] += units) - units
                             : crew_reserve(job.used + counter, units);
  };
  *entry = {directory + reserve(0, count), count};
  if (job.mirror.color) reserve(1, drawn_count);

  const Source packed{
      {.color = job.packed, .top = job.rows.turns.begin}, true, job.source.drawn, shape.pixel};
  pair_runs(packed, job.source.raster, row,
            [](std::byte* to, std::byte* from, std::size_t bytes) { crew_copy(to, from, bytes); });
}
WEFT_EXPORT_JOB(PackJob);

template <>
WEFT_KERNEL void run(const PasteJob& job, std::int64_t item) {
  pair_runs(job.source, job.target, job.rows.at(item),
            [](std::byte* from, std::byte* to, std::size_t bytes) { crew_copy(to, from, bytes); });
}
WEFT_EXPORT_JOB(PasteJob);

// Rows are taken from both ends in turn, and each is only searched outside what has been found.
template <>
WEFT_KERNEL void run(const BoundsJob& job, std::int64_t item) {
  const Rect all = job.source.drawn;
  const int from_end = static_cast<int>(item / 2) * job.row_step + job.row_step / 2;
  const int y = item % 2 == 0 ? all.top + from_end : all.bottom - 1 - from_end;
  const auto reach = [&](int side) {
    return static_cast<int>(from_first_member(atomic_load(job.reaches + side)));
  };
  const Rect found{all.right - reach(0), all.bottom - reach(1), all.left + reach(2),
                   all.top + reach(3)};
  const bool row_is_new = !Row{0, y}.crosses(found);

  const PackedShape shape = job.source.shape(1);
  const Blocks blocks(job.source.raster, shape, {0, y}, job.blank);
  const auto include = [&](int block) {
    atomic_max(job.reaches + 0, static_cast<std::uint32_t>(all.right - blocks.begin(block)));
    atomic_max(job.reaches + 1, static_cast<std::uint32_t>(all.bottom - y));
    atomic_max(job.reaches + 2, static_cast<std::uint32_t>(blocks.end(block) - all.left));
    atomic_max(job.reaches + 3, static_cast<std::uint32_t>(y + 1 - all.top));
  };
  int left = crew_member();
  for (; left < shape.blocks() && (row_is_new || blocks.begin(left) < found.left);
       left += crew_size) {
    if (!blocks.drawn(left)) continue;
    include(left);
    break;
  }
  for (int right = left + (shape.blocks() - 1 - left) / crew_size * crew_size;
       right >= left && right < shape.blocks() && blocks.end(right) > found.right;
       right -= crew_size)
    if (blocks.drawn(right)) return include(right);
}
WEFT_EXPORT_JOB(BoundsJob);

template <>
WEFT_KERNEL void run(const CloseGapsJob& job, std::int64_t item) {
  const std::byte* from = job.from + item * job.row_stride;
  std::byte* to = job.to + item * job.width * job.pixel_bytes;
  for (std::int64_t x = crew_member(); x < job.width; x += crew_size) {
    int at = 0;
    for (; at + 4 <= job.pixel_bytes; at += 4)
      store(to + x * job.pixel_bytes + at, load<std::uint32_t>(from + x * job.pixel_stride + at));
    for (; at < job.pixel_bytes; ++at)
      to[x * job.pixel_bytes + at] = from[x * job.pixel_stride + at];
  }
}
WEFT_EXPORT_JOB(CloseGapsJob);

}  // namespace weft::WEFT_TARGET
