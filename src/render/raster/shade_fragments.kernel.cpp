#include "image/color.kernel.h"
#include "render/deep/fragments.kernel.h"
#include "render/raster/shade.kernel.h"

namespace weft::WEFT_TARGET {

template <>
WEFT_KERNEL void run(const raster::ShadeFragmentsJob& job, std::int64_t item) {
  const Pass& pass = job.pass;
  LooseFragment* const fragments = pass.sink.fragments + job.first + item * lanes;
  const auto count = static_cast<int>(min<std::int64_t>(job.count - item * lanes, lanes));
  int xs[lanes], ys[lanes], numbers[lanes];
  float depths[lanes];
  for (int i = 0; i < lanes; ++i) {
    const LooseFragment& from = fragments[min(i, count - 1)];
    xs[i] = from.x;
    ys[i] = from.y;
    depths[i] = from.fragment.depth;
    numbers[i] = from.fragment.first;
  }
  const auto tags = load<Uint>(numbers);
  Int straight{};
  for (unsigned rest = (1U << count) - 1; rest != 0;) {
    const Shown shown(pass, tags, rest);
    Patch patch{};
    patch.fetch(pass.lens, *shown.part, shown.elements());
    const Uint shaded =
        patch.shade(pass.lens, *shown.part, to_float(load<Int>(xs)), to_float(load<Int>(ys)));
    straight = shown.mask ? to_signed(shaded) : straight;
    rest &= ~mask_bits(shown.mask);
  }
  const Color color = from_straight_rgba8(straight);
  const Words colors = to_rgba16(color);
  // Ties in depth go by colour, which no partition changes.
  const Int first = ~(straight & 0x7fffffff);
  int low[lanes], high[lanes];
  store(low, colors.first), store(high, colors.second), store(numbers, first);
  for (int i = 0; i < count; ++i) {
    const int words[2] = {low[i], high[i]};
    fragments[i].fragment.color = bit_cast<Rgba16>(words);
    fragments[i].fragment.first = numbers[i];
  }
  if (!job.soundings.wanted()) return;
  const auto depth = load<Float>(depths);
  Fragments{load<Int>(xs), load<Int>(ys), depth, colors, first, splat(-1)}.give(
      lane_index() < count,
      sounding_of(job.soundings, z_at(job.soundings, depth) * color.alpha, color.alpha),
      job.sounding_sink);
}
WEFT_EXPORT_JOB(raster::ShadeFragmentsJob);

}  // namespace weft::WEFT_TARGET
