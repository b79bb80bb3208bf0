#include "core/kernel.h"
#include "image/color.kernel.h"
#include "render/deep/fragments.kernel.h"
#include "render/volume/palette.kernel.h"
#include "render/volume/rays.kernel.h"

namespace weft::WEFT_TARGET {
namespace {

WEFT_KERNEL Float highest_alpha(const PaletteView& palette, const Float (&values)[batch]) {
  Float alpha{};
  WEFT_EACH_STEP(step) {
    const Int column = to_int(palette_coordinate(palette, values[step]));
    alpha = max(alpha, gather<Float>(palette.entries, column * 2));
  }
  return alpha;
}

template <int MostVolumes>
struct BlendMarcher : Packet<MostVolumes> {
  using Job = BlendJob<MostVolumes>;

  Float3 sum;
  Float transmittance;
  Float moment;         ///< The sum of the samples' numbers times their weights.
  bool met_lit_matter;  ///< In the last batch.
  Interval interval;
  Float first;    ///< The interval's first sample.
  Float through;  ///< What the intervals before let through.

  WEFT_KERNEL static int volumes_of(const Job& job) {
    return MostVolumes == 1 ? 1 : job.volume_count;
  }

  WEFT_KERNEL void begin(const Job& job) {
    interval.begin(job.target.breaks, this->x(), this->y());
    through = splat(1.f);
    begin_interval(job, through > 0.f);
  }

  WEFT_KERNEL void begin_interval(const Job& job, Mask which) {
    aim(*this, job.rays, job.volumes, volumes_of(job),
        {which ? z_at(job.rays, interval.front) : splat(endless), z_at(job.rays, interval.back)});
    first = this->next;
    sum = Float3{};
    moment = Float{};
    transmittance = splat(1.f);
    met_lit_matter = false;
  }

  [[nodiscard]] WEFT_KERNEL Words color() const {
    return to_rgba16({sum * (1 / palette_white), 1.f - transmittance});
  }

  [[nodiscard]] WEFT_KERNEL Words sounding(const Job& job) const {
    const Float alpha = 1.f - transmittance;
    return sounding_of(job.rays.soundings, fma(moment, this->z_step, alpha * this->z_start), alpha);
  }

  /// Makes fragments of what has been blended. Returns whether any ray goes on.
  WEFT_KERNEL bool end_interval(const Job& job) {
    const Fragments made{this->x(), this->y(), interval.front, color(), to_int(first), splat(-1)};
    made.give(transmittance < 1.f, job.target.sink);
    if (job.rays.soundings.wanted())
      made.give(transmittance < 1.f, sounding(job), job.target.sounding_sink);
    through *= transmittance;
    const Mask more =
        (z_at(job.rays, interval.back) < this->last_z) & (through > faintest_transmittance);
    if (!any(more)) return false;
    through = more ? through : Float{};
    interval.advance(job.target.breaks, more);
    begin_interval(job, more);
    return true;
  }

  /// Returns whether any ray has samples left.
  WEFT_KERNEL bool skip_clear_space(const Job& job) {
    while (any(this->live())) {
      Float shown = splat(endless);
      for (int v = 0; v < volumes_of(job); ++v)
        shown = min(shown, after_clear_space(job.volumes[v], this->lines[v], this->within[v],
                                             this->next, [](Float distance) { return distance; }));
      if (!any(this->live() & (shown > this->next))) return true;
      this->next = min(shown, this->end);
    }
    return false;
  }

  /// Calls `take(step, sample)` for volume `v`'s next batch.
  template <class Take>
  WEFT_KERNEL void classify(const Job& job, int v, const Take& take) {
    const VolumeView& volume = job.volumes[v];
    const Lamps& lamps = job.rays.lamps;
    const PaletteView& palette = volume.palette;
    Addresses addresses;
    Float values[batch];
    Float3 gradients[batch];
    bool needs_gradients = volume.shade || palette.rows > 1;
    address_batch(volume, this->lines[v], this->within[v], this->next, addresses);
    // Values cost a third of what gradients do, and may show that there is nothing to light.
    const bool probes = volume.shade && palette.rows == 1 && !met_lit_matter;
    if (!needs_gradients || probes)
      with_type(volume.voxels.type, [&](auto voxel) {
        sample_values<decltype(voxel)>(volume.voxels, addresses, values);
      });
    if (probes) {
      const Float alpha = this->live() ? highest_alpha(palette, values) : Float{};
      if (!any(alpha > 0.f)) return;
      needs_gradients = any(alpha > volume.unlit_alpha);
    }
    if (needs_gradients)
      with_type(volume.voxels.type, [&](auto voxel) {
        sample_gradients<decltype(voxel)>(volume.voxels, addresses, values, gradients);
      });

    Int entries[batch];
    WEFT_EACH_STEP(step) {
      entries[step] = to_int(palette_coordinate(palette, values[step]));
      if (!needs_gradients) continue;
      const Float3 gradient = transformed(volume.gradient_axes, gradients[step]);
      const Float squared = dot(gradient, gradient);
      const Mask finite = squared < endless;
      gradients[step] = {finite ? gradient.x : Float{}, finite ? gradient.y : Float{},
                         finite ? gradient.z : Float{}};
      if (palette.rows > 1) entries[step] += palette_row(palette, squared);
    }

    const Float from = max(this->within[v].from, this->wanted.from);
    const Float to = min(this->within[v].to, this->wanted.to);
    const bool has_short_steps =
        any(this->live() & ((this->next - 0.5f < from) | (this->next + (batch - 0.5f) > to)));
    const Light even = light_on(lamps, Float3{}, splat(Vec3f{0, 0, -1}));
    Float densest{};
    WEFT_EACH_STEP(step) {
      const Float k = this->next + to_float(step);
      Sample sample = look_up(palette.entries, entries[step]);
      if (volume.shade && needs_gradients) {
        densest = max(densest, sample.alpha);
        const Float relief = clamp((sample.alpha - volume.unlit_alpha) * volume.relief_gain, 0, 1);
        sample.color = lit(sample.color, light_on(lamps, gradients[step] * relief, this->to_eye));
      } else if (volume.shade) {
        sample.color = lit(sample.color, even);
      }
      if (has_short_steps) {
        const Float share = min(k + 0.5f, to) - max(k - 0.5f, from);
        const Float passed = exp2(share * log2(max(1.f - sample.alpha, splat(1e-30f))));
        sample.alpha = share >= 1.f ? sample.alpha : share > 0.f ? 1.f - passed : Float{};
      }
      sample.alpha = k < this->end ? sample.alpha : Float{};
      take(step, sample);
    }
    met_lit_matter = any(this->live() & (densest > volume.unlit_alpha));
  }

  WEFT_KERNEL bool advance(const Job& job) {
    if (!skip_clear_space(job)) return job.target.sink.fragments && end_interval(job);
    Color ahead{sum, transmittance};  // in registers for the length of the batch
    Float depth_in_batch{};
    const auto blend = [&](int step, const Sample& sample) {
      const Float weight =
          ahead.alpha > faintest_transmittance ? ahead.alpha * sample.alpha : Float{};
      ahead = {{fma(weight, sample.color.x, ahead.rgb.x), fma(weight, sample.color.y, ahead.rgb.y),
                fma(weight, sample.color.z, ahead.rgb.z)},
               ahead.alpha - weight};
      depth_in_batch = fma(weight, splat(to_float(step)), depth_in_batch);
    };
    if constexpr (MostVolumes == 1)
      classify(job, 0, blend);
    else
      mix_volumes(job, blend);
    sum = ahead.rgb;
    moment += fma(transmittance - ahead.alpha, this->next, depth_in_batch);
    transmittance = ahead.alpha;
    this->next = transmittance > faintest_transmittance ? this->next + float{batch} : this->end;
    return true;
  }

  /// Where volumes overlap, each colours a sample by its share of the opacity, in no order.
  template <class Take>
  WEFT_KERNEL void mix_volumes(const Job& job, const Take& take) {
    Sample mixed[batch]{};
    Float weights[batch]{};
    for (int v = 0; v < job.volume_count; ++v)
      classify(job, v, [&](int step, const Sample& sample) {
        mixed[step] = {mixed[step].color + sample.color * sample.alpha,
                       fma(1.f - mixed[step].alpha, sample.alpha, mixed[step].alpha)};
        weights[step] += sample.alpha;
      });
    WEFT_EACH_STEP(step) {
      take(step, {mixed[step].color / max(weights[step], splat(1e-30f)), mixed[step].alpha});
    }
  }

  WEFT_KERNEL void finish(const Job& job) const {
    if (job.target.sink.fragments) return;
    alignas(8) Rgba16 pixels[lanes];
    store_pairs(pixels, color());
    write_packet(*this, job.rays, pixels, job.target.image);
    if (job.rays.soundings.wanted())
      write_soundings(sounding(job), this->x(), this->y(), this->wanted_by(job.rays),
                      job.rays.size.width, job.target.soundings);
  }
};

struct PeakMarcher : Packet<1> {
  Float peak;
  Float peak_sample;  ///< The first in the peak's column, while sounding.

  WEFT_KERNEL void begin(const PeakJob& job) {
    aim(*this, job.rays, &job.volume, 1, {splat(-endless), splat(endless)});
    peak = peak_sample = Float{};
  }

  WEFT_KERNEL bool advance(const PeakJob& job) {
    const VolumeView& volume = job.volume;
    const auto no_higher = [&](Float highest) { return highest <= peak ? splat(1.f) : Float{}; };
    while (true) {
      if (!any(live())) return false;
      const Float first = after_clear_space(volume, lines[0], within[0], next, no_higher);
      if (!any(live() & (first > next))) break;
      next = min(first, end);
    }
    Addresses addresses;
    Float values[batch];
    address_batch(volume, lines[0], within[0], next, addresses);
    with_type(volume.voxels.type, [&](auto voxel) {
      sample_values<decltype(voxel)>(volume.voxels, addresses, values);
    });
    WEFT_EACH_STEP(step) {
      const Float column = palette_coordinate(volume.palette, values[step]);
      if (job.rays.soundings.wanted())
        peak_sample = live() & (floor(column) > peak) ? next : peak_sample;
      peak = live() ? max(peak, column) : peak;
      next += 1.f;
    }
    return true;
  }

  WEFT_KERNEL void finish(const PeakJob& job) const {
    float pixels[lanes];
    store(pixels, sounded_peak(job.rays.soundings, peak, fma(peak_sample, z_step, z_start)));
    write_packet(*this, job.rays, pixels, job.image);
  }
};

}  // namespace

template <>
WEFT_KERNEL void run(const BlendJob<1>& job, std::int64_t item) {
  march_item<BlendMarcher<1>>(job, item);
}
WEFT_EXPORT_JOB(BlendJob<1>);

template <>
WEFT_KERNEL void run(const BlendJob<most_volumes>& job, std::int64_t item) {
  march_item<BlendMarcher<most_volumes>>(job, item);
}
WEFT_EXPORT_JOB(BlendJob<most_volumes>);

template <>
WEFT_KERNEL void run(const PeakJob& job, std::int64_t item) {
  march_item<PeakMarcher>(job, item);
}
WEFT_EXPORT_JOB(PeakJob);

template <>
WEFT_KERNEL void run(const PeakColorJob& job, std::int64_t item) {
  const PixelRun run = pixel_run(job.pixels, job.width, item);
  const Float peak = max(load<Float>(job.peaks + run.offset), Float{});
  const Int column = to_int(peak);
  const Sample sample = look_up(job.palette, lane_index() < run.count ? column : Int{});
  const Color color{sample.color * (sample.alpha / palette_white), sample.alpha};
  store_first_pairs(job.image + run.offset, to_rgba16(color), run.count);
  if (!job.soundings) return;
  const Float blue = 1.f - (peak - floor(peak)) / peak_nearness_share;
  write_soundings(sounding_of(blue * sample.alpha, sample.alpha), run.x + lane_index(),
                  splat(run.y), lane_index() < run.count, job.width, job.soundings);
}
WEFT_EXPORT_JOB(PeakColorJob);

}  // namespace weft::WEFT_TARGET
