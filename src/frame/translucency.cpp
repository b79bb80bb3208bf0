#include "frame/translucency.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/bytes.h"
#include "core/error.h"
#include "core/trace.h"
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

/// Sends each partner its list, and returns theirs.
std::vector<Break> swap_lists(Communicator& ranks, std::span<const int> partners,
                              const std::vector<std::vector<Break>>& lists) {
  std::vector<std::uint64_t> sent, received(partners.size());
  sent.reserve(partners.size());
  std::vector<Communicator::Send> sends;
  std::vector<Communicator::Receive> receives;
  for (std::size_t i = 0; i < partners.size(); ++i) {
    sends.push_back({partners[i], bytes_of(sent.emplace_back(lists[i].size()))});
    receives.push_back({partners[i], bytes_of(received[i])});
  }
  ranks.check_in();
  ranks.exchange(sends, receives);

  std::vector<Break> theirs(std::reduce(received.begin(), received.end()));
  for (std::size_t i = 0, first = 0; i < partners.size(); first += received[i++]) {
    sends[i].bytes = std::as_bytes(std::span(lists[i]));
    receives[i].bytes = std::as_writable_bytes(std::span(theirs).subspan(first, received[i]));
  }
  ranks.check_in();
  ranks.exchange(sends, receives);
  return theirs;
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
  const Footprints mine{rasteriser_.footprint(subject.surfaces, subject.surface_view),
                        subject.volumes.look_from(view)};
  merger_.count_as_merging([&] { ranks_.all_gather(mine, footprints_); });
  slabs_ = to_buffer(subject.volumes.slabs(view), device_);
  Rect all;
  for (const auto& [surfaces, volumes] : footprints_) all = all.joined(surfaces).joined(volumes);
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
  if (!pool_.overflowed() && !footprints_[ranks_.rank()].volumes.within(band).empty()) {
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
  const Footprints& mine = footprints_[ranks_.rank()];
  std::vector<int> partners;
  std::vector<std::vector<Break>> lists;
  std::vector<LooseFragment> fragments;
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    const Footprints& theirs = footprints_[rank];
    const Rect wanted = mine.surfaces.within(theirs.volumes).within(band);
    const Rect offered = theirs.surfaces.within(mine.volumes).within(band);
    if (rank == ranks_.rank() || (wanted.empty() && offered.empty())) continue;
    if (partners.empty()) fragments = pool_.to_vector();
    partners.push_back(rank);
    std::vector<Break>& list = lists.emplace_back();
    for (const auto& [x, y, fragment] : fragments)
      if (holds(wanted, x, y)) list.push_back({x, y, fragment.depth});
  }
  fragments.clear();
  for (const auto& [x, y, depth] : swap_lists(ranks_, partners, lists))
    fragments.push_back({x, y, {depth, {}}});
  pool_.give(fragments);
}

}  // namespace weft
