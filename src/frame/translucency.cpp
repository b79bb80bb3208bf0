#include "frame/translucency.h"

#include <algorithm>
#include <bit>

#include "core/error.h"
#include "core/trace.h"
#include "data/statistics.h"
#include "frame/gpu_fitting.h"

namespace weft {
namespace {

/// Bands start at multiples of this, as the rasteriser and the cells' bins want.
constexpr int least_rows = 16;
constexpr std::size_t usual_room = std::size_t{1} << 20;
constexpr std::size_t most_room = std::size_t{1} << 28;

/// Where another rank has a translucent surface.
struct Break {
  std::uint16_t x, y;
  float depth;
};

bool holds(const Rect& rect, int x, int y) {
  return x >= rect.left && x < rect.right && y >= rect.top && y < rect.bottom;
}

Bounds bounds_of_pixels(const Rect& rect) {
  if (rect.empty()) return {};
  return {vector_cast<double>(Index3{rect.left, rect.top, 0}),
          vector_cast<double>(Index3{rect.right - 1, rect.bottom - 1, 0})};
}

/// A power of two, so that the compositor meets few sizes.
int rows_for(double fragments_a_row, std::size_t room) {
  const double rows = std::min(0.8 * static_cast<double>(room) / fragments_a_row, 1024.0);
  return std::max(least_rows, static_cast<int>(std::bit_floor(static_cast<unsigned>(rows))));
}

}  // namespace

Translucency::Translucency(const Session& session, Rasteriser& rasteriser, ImageMerger& merger,
                           EffortMeter& meter)
    : ranks_(session.ranks),
      device_(session.device),
      rasteriser_(rasteriser),
      merger_(merger),
      meter_(meter),
      // A GPU needs more work at a time to be busy.
      room_(fragments_that_fit(device_, (device_ == Device::cuda ? 4 : 1) * usual_room)),
      pool_(device_),
      soundings_(device_) {}

void Translucency::draw(const Subject& subject, BlendImage& image) {
  const View& view = subject.view;
  footprints_ = {rasteriser_.footprint(subject.surfaces, subject.surface_view),
                 subject.volumes.look_from(view)};
  Rect all;
  merger_.count_as_merging([&] {
    all = joined_footprints();
    if (!subject.surfaces.empty() && subject.volumes.blends()) find_partners();
  });
  slabs_ = to_buffer(subject.volumes.slabs(view), device_);
  all.left &= -least_rows;
  all.top &= -least_rows;
  const bool sounding = view.soundings.wanted();
  if (ranks_.is_root()) begin(image, device_, view.size, all, sounding);

  double densest = 0.1;
  for (int top = all.top; top < all.bottom;) {
    const int rows = rows_for(std::max(densest, last_densest_) * all.width(), room_);
    const Rect band = all.within({0, top, all.right, top + rows});
    pool_.reset(band, room_);
    if (sounding) pool_.sound_into(soundings_);
    const std::size_t given = fill_pool(subject, band);
    if (given <= room_) {
      merger_.deep(pool_.as_image(), band, image);
      if (sounding) merger_.deep(soundings_.as_image(), soundings_.area(), image.soundings);
      top = band.bottom;
    } else if (rows == least_rows) {
      room_ = given + given / 4;
      if (room_ > most_room)
        fail(
            "{} rows of the picture hold {} translucent fragments, which is too many\n  Make a "
            "layer opaque, or the picture smaller.",
            least_rows, given);
    }
    densest = std::max(densest, static_cast<double>(given) / band.width() / band.height());
  }
  // An empty window must not make the next whole frame overflow its pool.
  last_densest_ = view.area() == Rect::of(view.size) ? densest : std::max(densest, last_densest_);
}

Rect Translucency::joined_footprints() {
  Bounds all = bounds_of_pixels(footprints_.surfaces.joined(footprints_.volumes));
  unite(ranks_, {&all, 1});
  if (all.empty()) return {};
  const auto low = vector_cast<int>(all.low), high = vector_cast<int>(all.high);
  return {low.x, low.y, high.x + 1, high.y + 1};
}

void Translucency::find_partners() {
  const Bounds mine = bounds_of_pixels(footprints_.surfaces.joined(footprints_.volumes));
  partners_.emplace(ranks_, std::span(&mine, 1));
  of_partners_.clear();
  for (const auto& list :
       partners_->trade(std::vector(partners_->slots(), std::vector{footprints_})))
    of_partners_.push_back(list[0]);
}

/// Returns the most fragments that any rank has had. It gives up once they do not fit.
std::size_t Translucency::fill_pool(const Subject& subject, const Rect& band) {
  const TraceSpan span("render");
  meter_.count(&Effort::surfaces, [&] {
    rasteriser_.collect(subject.surfaces, subject.surface_view, subject.opaque, pool_);
  });
  if (!subject.volumes.blends()) return most_given();
  if (!subject.surfaces.empty()) {
    if (const std::size_t given = most_given(); given > room_) return given;
    merger_.count_as_merging([&] { share_breaks(band); });
  }
  if (!pool_.overflowed() && !footprints_.volumes.within(band).empty()) {
    Breaks breaks = pool_.as_breaks();
    breaks.slabs = slabs_.data();
    meter_.count(subject.volumes.blends_only_bricks() ? &Effort::bricks : nullptr,
                 [&] { subject.volumes.march(subject.view, subject.opaque, breaks, pool_); });
  }
  return most_given();
}

std::size_t Translucency::most_given() {
  auto most = static_cast<double>(pool_.given());
  merger_.count_as_merging([&] { most = ranks_.reduce(most, Communicator::Reduction::max); });
  return static_cast<std::size_t>(most);
}

// A blended stretch of a ray cannot be split later, so each rank learns of the others' surfaces
// where it has volumes. They enter its pool as clear fragments.
void Translucency::share_breaks(const Rect& band) {
  std::vector<std::vector<Break>> lists(partners_->slots());
  std::vector<LooseFragment> fragments;
  for (std::size_t slot = 0; slot < lists.size(); ++slot) {
    const Rect wanted = footprints_.surfaces.within(of_partners_[slot].volumes).within(band);
    if (slot == partners_->own_slot() || wanted.empty()) continue;
    if (fragments.empty()) fragments = pool_.to_vector();
    for (const auto& [x, y, fragment] : fragments)
      if (holds(wanted, x, y)) lists[slot].push_back({x, y, fragment.depth});
  }
  fragments.clear();
  for (const std::vector<Break>& list : partners_->trade(std::move(lists)))
    for (const auto& [x, y, depth] : list) fragments.push_back({x, y, {depth, {}}});
  pool_.give(fragments);
}

}  // namespace weft
