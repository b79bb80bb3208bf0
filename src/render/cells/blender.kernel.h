#pragma once

// Blending along a ray whose value is linear from one face to the next.

#include "image/color.kernel.h"
#include "render/cells/faces.kernel.h"
#include "render/deep/fragments.kernel.h"
#include "render/volume/palette.kernel.h"

namespace weft::WEFT_TARGET {

using cells::WalkJob;

/// The part of each ray within one cell.
struct Passage {
  const Crossing &from, &to;
  Float per_z = 1.f / (to.z - from.z);

  [[nodiscard]] WEFT_KERNEL Float share_at(Float z) const {
    return clamp((z - from.z) * per_z, 0, 1);
  }
  [[nodiscard]] WEFT_KERNEL Float column_at(const PaletteView& palette, Float z) const {
    return palette_coordinate(palette, lerp(from.value, to.value, share_at(z)));
  }
  [[nodiscard]] WEFT_KERNEL Float3 slope_at(Float z) const {
    const Float t = share_at(z);
    const Float3 slope{lerp(from.slope.x, to.slope.x, t), lerp(from.slope.y, to.slope.y, t),
                       lerp(from.slope.z, to.slope.z, t)};
    return select(dot(slope, slope) < endless, slope, Float3{});
  }
};

/// Cuts passages where they cross a level or a break, and takes one sample of each piece.
class Blender {
 public:
  WEFT_KERNEL void begin(const WalkJob& job, const PacketPlace& place) {
    place_ = place;
    const Float3 direction = place.direction(job.rays);
    const Float length = sqrt(dot(direction, direction));
    to_eye_ = direction * (-1.f / length);
    halvings_per_z_ = length * job.halvings_scale;
    step_z_ = job.step / length;
    interval_.begin(job.breaks, place.x(), place.y());
    break_z_ = z_at(job.rays, interval_.back);
    sum_ = Float3{};
    moment_ = Float{};
    transmittance_ = through_ = splat(1.f);
  }

  [[nodiscard]] WEFT_KERNEL Mask sees_more() const {
    return through_ * transmittance_ > faintest_transmittance;
  }

  /// A run goes from a door to the next face with no cell beyond it.
  WEFT_KERNEL void begin_run(const WalkJob& job, const Crossing& door) {
    first_ = place_of(job, door.z);
    level_ = Int{};
    for (int i = 1; i < job.level_count; ++i)
      level_ = door.value >= job.levels[i].low ? splat(i) : level_;
    read_level(job);
  }

  WEFT_KERNEL void end_run(const WalkJob& job, Float z) {
    // The compositor may fold it with the next rank's, unless a surface could lie between them.
    const Mask clear = fma(abs(z), splat(1e-5f), z) < break_z_;
    end_fragment(job, transmittance_ < 1.f, clear & (z > 0.f) ? place_of(job, z) : splat(-1));
  }

  /// Only what lies in front of `last_z` counts.
  WEFT_KERNEL void blend(const WalkJob& job, const Passage& passage, Mask going, Float last_z) {
    const Crossing &from = passage.from, &to = passage.to;
    const Float z_per_value = (to.z - from.z) / (to.value - from.value);
    Float z = from.z;
    const Float end_z = min(max(to.z, z), splat(endless / 2));
    do {
      const Mask turns = max(to.value - high_, low_ - to.value) > 0.f;
      const Float level_z =
          fma((to.value > high_ ? high_ : low_) - from.value, z_per_value, from.z);
      const Float goal = turns ? min(max(level_z, z), end_z) : end_z;
      Float stop = min(goal, max(break_z_, z));
      if (job.step > 0) {
        const Float finest = max((high_ - low_) * abs(z_per_value) * 0.25f, abs(z) * 1e-6f);
        stop = min(z + max(finest, step_z_), stop);
      }
      const Float front = max(z, splat(job.rays.near_z));
      blend_piece(job, passage, front, going ? max(min(stop, last_z) - front, Float{}) : Float{});
      z = stop;

      const Mask broken = going & (break_z_ <= z);
      if (any(broken)) pass_break(job, broken);
      const Mask turned = going & turns & (z >= goal);
      if (any(turned)) {
        level_ += turned ? (to.value > high_ ? splat(1) : splat(-1)) : Int{};
        read_level(job);
      }
      going = (going & (z < goal)) | turned | broken;
    } while (any(going));
  }

 private:
  /// Rises with z.
  WEFT_KERNEL static Int place_of(const WalkJob& job, Float z) {
    return bit_cast<Int>(max(z, Float{})) >> (31 - turn_shift) | job.turn << turn_shift;
  }

  WEFT_KERNEL void read_level(const WalkJob& job) {
    const Words level = fetch_pairs([&](int i) { return job.levels + lane(level_, i); });
    low_ = bit_cast<Float>(level.first);
    high_ = bit_cast<Float>(level.second);
  }

  WEFT_KERNEL static Sample sample_at(const WalkJob& job, const Passage& passage, Float z) {
    Int entry = to_int(passage.column_at(job.palette, z));
    if (job.palette.rows > 1) {
      const Float3 slope = passage.slope_at(z);
      entry += palette_row(job.palette, dot(slope, slope));
    }
    return look_up(job.palette.entries, entry);
  }

  WEFT_KERNEL void blend_piece(const WalkJob& job, const Passage& passage, Float front,
                               Float length) {
    Float z = fma(length, splat(0.5f), front);
    Sample sample = sample_at(job, passage, z);
    const Float halvings = sample.alpha * length * halvings_per_z_;
    const Float passed = exp2(-halvings);
    // The light of a dense piece comes from near its front.
    if (const Mask dense = halvings > 0.4f; any(dense)) {
      const Float share = 1.442695f / halvings - passed / (1.f - passed);
      z = dense ? fma(length, share, front) : z;
      sample.color = sample_at(job, passage, z).color;
    }
    if (job.shade) {
      const Float relief = clamp((sample.alpha - job.unlit_alpha) * job.relief_gain, 0, 1);
      sample.color =
          lit(sample.color, light_on(job.rays.lamps, passage.slope_at(z) * relief, to_eye_));
    }
    const Float weight = transmittance_ - transmittance_ * passed;
    WEFT_UNROLL
    for (int k = 0; k < 3; ++k) sum_[k] = fma(weight, sample.color[k], sum_[k]);
    moment_ = fma(weight, z, moment_);
    transmittance_ -= weight;
  }

  WEFT_KERNEL void pass_break(const WalkJob& job, Mask which) {
    end_fragment(job, which, splat(-1));
    interval_.advance(job.breaks, which);
    break_z_ = z_at(job.rays, interval_.back);
  }

  WEFT_KERNEL void end_fragment(const WalkJob& job, Mask which, Int next) {
    const Words color = to_rgba16({sum_ * (1 / palette_white), 1.f - transmittance_});
    const Fragments made{place_.x(), place_.y(), interval_.front, color, first_, next};
    made.give(which, job.sink);
    if (const SoundingScale& scale = job.rays.soundings; scale.wanted())
      made.give(which, sounding_of(scale, moment_, 1.f - transmittance_), job.sounding_sink);
    moment_ = which ? Float{} : moment_;
    through_ = which ? through_ * transmittance_ : through_;
    transmittance_ = which ? splat(1.f) : transmittance_;
    sum_ = select(which, Float3{}, sum_);
  }

  Float3 to_eye_;
  Float halvings_per_z_, step_z_;
  Interval interval_;
  Float break_z_;
  Int level_;
  Float low_, high_;  // the level's values

  // The fragment so far, and what those before it let through.
  Int first_;
  Float3 sum_;
  Float moment_;  // the sum of each z times its weight
  Float transmittance_, through_;
  PacketPlace place_;
};

}  // namespace weft::WEFT_TARGET
