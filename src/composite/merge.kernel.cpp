#include "composite/merge_jobs.h"
#include "core/kernel.h"
#include "image/pixels.h"

namespace weft::WEFT_TARGET {
namespace {

using composite::MergeRows;

/// Reads no more than `count` words: those beyond may belong to another thread's row.
template <class Lanes>
WEFT_KERNEL Lanes load_up_to(const std::uint32_t* from, int count) {
  if (count >= lanes) return load<Lanes>(from);
  Uint words{};
  for (int i = 0; i < count; ++i) set_lane(words, i, load<std::uint32_t>(from + i));
  return bit_cast<Lanes>(words);
}

/// One row of one plane, as 32-bit words.
struct Row {
  std::uint32_t* result;
  const std::uint32_t* front;
  const std::uint32_t* back;
};

WEFT_KERNEL Row row_of(const MergeRows& job, int plane, std::int64_t row, int pixel_words) {
  auto* held = static_cast<std::uint32_t*>(job.held[plane]) + row * job.held_stride * pixel_words;
  const auto* received =
      static_cast<const std::uint32_t*>(job.received[plane]) + row * job.width * pixel_words;
  return job.received_in_front ? Row{held, received, held} : Row{held, held, received};
}

/// front + back * clear / 65535, rounded to the nearest.
WEFT_KERNEL Uint over(Uint front, Uint back, Uint clear) {
  const Uint product = back * clear + 0x8000U;
  return min(front + ((product + (product >> 16)) >> 16), Uint{} + 0xffffU);
}

}  // namespace

template <>
WEFT_KERNEL void run(const composite::NearestJob& job, std::int64_t item) {
  const Row depth = row_of(job, 0, item, 1);
  const Row color = row_of(job, 1, item, 1);
  for (int at = 0, rest = job.width; rest > 0; at += lanes, rest -= lanes) {
    // NaN and all that lies beyond the far plane become the one empty depth.
    const Float front = min(load_up_to<Float>(depth.front + at, rest), splat(empty_depth));
    const Float back = min(load_up_to<Float>(depth.back + at, rest), splat(empty_depth));
    const Uint front_color = load_up_to<Uint>(color.front + at, rest);
    const Uint back_color = load_up_to<Uint>(color.back + at, rest);
    store_first(depth.result + at, back < front ? back : front, rest);
    store_first(color.result + at, back < front ? back_color : front_color, rest);
  }
}
WEFT_EXPORT_JOB(composite::NearestJob);

template <>
WEFT_KERNEL void run(const composite::OverJob& job, std::int64_t item) {
  const Row row = row_of(job, 0, item, 2);
  for (int at = 0, rest = 2 * job.width; rest > 0; at += lanes, rest -= lanes) {
    const Uint front = load_up_to<Uint>(row.front + at, rest);
    const Uint back = load_up_to<Uint>(row.back + at, rest);
    // A pixel is two words, and its alpha is the top of the second.
    const Uint next = load_up_to<Uint>(row.front + at + 1, rest - 1);
    const Uint clear = ~(((lane_index() + at) & 1) == 0 ? next : front) >> 16;
    const Uint low = over(front & 0xffffU, back & 0xffffU, clear);
    store_first(row.result + at, low | (over(front >> 16, back >> 16, clear) << 16), rest);
  }
}
WEFT_EXPORT_JOB(composite::OverJob);

template <>
WEFT_KERNEL void run(const composite::MaximumJob& job, std::int64_t item) {
  const Row row = row_of(job, 0, item, 1);
  const Float nothing = splat(-__builtin_huge_valf());
  for (int at = 0, rest = job.width; rest > 0; at += lanes, rest -= lanes) {
    const Float front = max(load_up_to<Float>(row.front + at, rest), nothing);
    store_first(row.result + at, max(load_up_to<Float>(row.back + at, rest), front), rest);
  }
}
WEFT_EXPORT_JOB(composite::MaximumJob);

}  // namespace weft::WEFT_TARGET
