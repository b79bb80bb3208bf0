#include "stream/pacing/size_ladder.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace weft::stream {
namespace {

/// Seconds a frame: above the first it shrinks, and it grows if it would stay below the second.
constexpr double too_slow = 0.038, fast_enough = 0.030;
/// Bits a pixel, likewise. With fewer, a smaller frame looks better.
constexpr double too_few_bits = 0.05, enough_bits = 0.075;
/// A step that speeds frames up by less is not worth its blur.
constexpr double least_gain = 1.15;
constexpr int least_pixels = 400 * 225;

}  // namespace

Extent SizeLadder::choose(Extent wanted, double bits) {
  if (wanted != wanted_) times_.clear();
  wanted_ = wanted;
  bits_ = bits;
  while (!has_step(step_)) move(-1);
  return size_at(step_);
}

void SizeLadder::took(Extent size, double seconds) {
  if (size != size_at(step_)) return;
  times_.push_back(seconds);
  if (times_.size() < 3) return;
  if (times_.size() < 9 && std::reduce(times_.begin(), times_.end()) < 0.3) return;
  const auto median = times_.begin() + std::ssize(times_) / 2;
  std::ranges::nth_element(times_, median);
  judge(*median);
  times_.clear();
}

Extent SizeLadder::size_at(int step) const {
  if (step == 0) return wanted_;
  const auto even_side = [&](int side) {
    return std::min(side, 2 * static_cast<int>(std::ceil(side * scales[step] / 2)));
  };
  return {even_side(wanted_.width), even_side(wanted_.height)};
}

bool SizeLadder::has_step(int step) const {
  return step == 0 || (step < std::ssize(scales) && size_at(step).pixels() >= least_pixels);
}

/// How much faster frames are on `step` than above it: as was seen, while frames take about as long
/// as they did then, and otherwise by their pixels.
double SizeLadder::gain_of(int step, double seconds) const {
  const double by_pixels = std::pow(scales[step - 1] / scales[step], 2);
  const auto& [above, here] = descents_[step];
  if (here == 0 || seconds < here / 1.5 || seconds > above * 1.5) return by_pixels;
  return std::min(above / here, by_pixels);
}

void SizeLadder::judge(double seconds) {
  if (++judgements_ == 1 && !climbed_) descents_[step_].seconds_here = seconds;
  const auto bits_a_pixel = [&](int step) {
    return bits_ / static_cast<double>(size_at(step).pixels());
  };

  if (step_ > 0 && bits_a_pixel(step_ - 1) >= enough_bits) {
    const double gain = gain_of(step_, seconds);
    if (judgements_ >= patience_ && (gain < least_gain || seconds * gain < fast_enough))
      return move(-1);
  }
  if (!has_step(step_ + 1)) return;
  const bool starved = bits_a_pixel(step_) < too_few_bits;
  if (starved || (seconds > too_slow && gain_of(step_ + 1, seconds) >= least_gain)) {
    patience_ = climbed_ && judgements_ <= 8 ? std::min(4 * patience_, 64) : 1;
    // Without the bits, frames say nothing about what their size costs.
    descents_[step_ + 1] = {.seconds_above = starved ? 0 : seconds};
    move(1);
  }
}

void SizeLadder::move(int steps) {
  step_ += steps;
  climbed_ = steps < 0;
  judgements_ = 0;
}

}  // namespace weft::stream
