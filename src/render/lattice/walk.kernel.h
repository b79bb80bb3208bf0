#pragma once

// A packet of rays walks through blocks of a lattice, from site to site. Blocks may come in any
// order.

#include "render/lattice/ray_jobs.h"
#include "render/volume/rays.kernel.h"

namespace weft::WEFT_TARGET {

/// The rays' courses along one axis of the lattice, by ticks.
struct AxisCourse {
  Float start, advance;
  Float per_site, at_zero;
  Float way;  ///< 1 or -1.

  [[nodiscard]] WEFT_KERNEL static AxisCourse of(Float start, Float advance) {
    const Float per_site = reciprocal(advance);
    return {start, advance, per_site, -start * per_site, per_site > 0.f ? splat(1.f) : splat(-1.f)};
  }
  /// Every rank and block gets the same number for one plane.
  [[nodiscard]] WEFT_KERNEL Float crossing(Float plane) const {
    return fma(plane, per_site, at_zero);
  }
  /// The plane ahead at `tick`, which is a moment when the rays are between `low` and `high`.
  [[nodiscard]] WEFT_KERNEL Float plane_ahead(Float tick, float low, float high) const {
    // The guess is rather too early, and crossing() has the last word.
    const Float site = clamp(floor(fma(advance, tick, start) - 0.4f * way), low, high - 1);
    const Float plane = site + max(way, Float{});
    return crossing(plane) <= tick ? plane + way : plane;
  }
};

/// The rays' way through one block, along one axis.
struct AxisSteps {
  Float plane, crossing;   ///< The next.
  Int first_slot, stride;  ///< What this axis adds to a slot.

  WEFT_KERNEL void pass(const AxisCourse& course, Float tick, Int& slot) {
    const Mask crosses = crossing <= tick;
    plane = crosses ? plane + course.way : plane;
    slot = crosses ? slot + stride : slot;
    crossing = crosses ? course.crossing(plane) : crossing;
  }
};

/// As gather(), by plain loads, which are faster; see core/lane_pairs.h.
WEFT_KERNEL Int words_at(const std::int32_t* table, Int indices) {
#if WEFT_LANES < 8
  return gather<Int>(table, indices);
#else
  // Through memory, as taking lanes out of a register costs more.
  alignas(64) std::uint32_t places[lanes];
  store(places, indices);
  asm("" : "+m"(places));
  return fetch_each<std::int32_t, 0>([&](int i) WEFT_LAMBDA { return table + places[i]; },
                                     EachLane{});
#endif
}

template <int Colors>
struct SiteWalk {
  AxisCourse courses[3];
  Stretch wanted;
  float fog_curve;  ///< A ray's weight up to a tick is tick * (1 + fog_curve * tick).

  Int length{};
  Int entry = splat(INT32_MAX), first_slot{};
  Int sums[Colors + int{Colors == 0}][4]{};

  WEFT_KERNEL void cross(const SeenBlock& block, const CastLatticeJob& job) {
    Stretch stay = wanted;
    WEFT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Float a = courses[axis].crossing(splat(block.low[axis]));
      const Float b = courses[axis].crossing(splat(block.high[axis]));
      stay = {max(min(a, b), stay.from), min(max(a, b), stay.to)};
    }
    const Mask enters = stay.from < stay.to;
    if (!any(enters)) return;

    AxisSteps x = steps_from(stay.from, block, 0, enters);
    AxisSteps y = steps_from(stay.from, block, 1, enters);
    AxisSteps z = steps_from(stay.from, block, 2, enters);
    Int slot = x.first_slot + y.first_slot + z.first_slot;
    // Rays that miss the block stand still at tick 0.
    stay = {enters ? stay.from : Float{}, enters ? stay.to : Float{}};

    Int tick = to_int(stay.from), weight = weight_at(stay.from);
    for (;;) {
      const Float leave = min(min(x.crossing, y.crossing), min(z.crossing, stay.to));
      const Int next_tick = to_int(leave), next_weight = weight_at(leave);
      visit(job, block.first_slot + (slot & (sites_a_block - 1)), tick, next_tick - tick,
            next_weight - weight);
      if (!any(leave < stay.to)) return;
      tick = next_tick, weight = next_weight;
      x.pass(courses[0], leave, slot);
      y.pass(courses[1], leave, slot);
      z.pass(courses[2], leave, slot);
    }
  }

  [[nodiscard]] WEFT_KERNEL AxisSteps steps_from(Float tick, const SeenBlock& block, int axis,
                                                 Mask enters) const {
    const AxisCourse& course = courses[axis];
    const Float plane = course.plane_ahead(tick, block.low[axis], block.high[axis]);
    return {plane, enters ? course.crossing(plane) : splat(endless),
            (to_int(plane - max(course.way, Float{})) & 7) << 3 * axis,
            to_int(course.way) * (1 << 3 * axis)};
  }

  [[nodiscard]] WEFT_KERNEL Int weight_at(Float tick) const {
    return to_int(fma(tick * fog_curve, tick, tick));
  }

  WEFT_KERNEL void visit(const CastLatticeJob& job, Int slot, Int tick, Int ticks, Int weight) {
    const Int word = words_at(Colors > 0 ? job.colors[0] : job.slots, slot);
    const Mask counts = (word >= 0) & (ticks > 0);
    length = counts ? length + ticks : length;
    const Mask nearer = counts & (tick < entry);
    entry = nearer ? tick : entry;
    first_slot = nearer ? slot : first_slot;
    weight = counts ? weight : Int{};
    WEFT_UNROLL
    for (int number = 0; number < Colors; ++number) {
      const Int color = number == 0 ? word : words_at(job.colors[number], slot);
      WEFT_UNROLL
      for (int channel = 0; channel < 4; ++channel)
        sums[number][channel] += (color >> 8 * channel & 0xff) * weight;
    }
  }
};

}  // namespace weft::WEFT_TARGET
