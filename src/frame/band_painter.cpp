#include "frame/band_painter.h"

#include <utility>
#include <vector>

namespace weft {
namespace {

Session session_alone(const Session& whole, Communicator& alone) {
  Session session{alone, whole.options, whole.device};
  if (!whole.ranks.is_root()) session.options.on_progress = nullptr;
  session.gpu = whole.gpu;
  session.world = &whole.ranks;
  session.groups = whole.ranks.size();
  return session;
}

/// The nearness lies after the colours, and has as many bytes.
std::size_t plane_bytes(const View& view) {
  static_assert(sizeof(Rgba8) == sizeof(float));
  return (view.size.pixels() * sizeof(Rgba8) + 63) / 64 * 64;
}

std::size_t plane_count(const View& view) { return view.soundings.wanted() ? 2 : 1; }

}  // namespace

BandPainter::BandPainter(const Session& session, Bands& bands, ImageMerger& merger)
    : bands_(bands),
      merger_(merger),
      alone_(std::move(thread_ranks(1).front())),
      session_(session_alone(session, *alone_)),
      passes_(session_),
      gallery_(session_) {}

std::int64_t BandPainter::paint(Stage& stage, const View& view, const Sampling& sampling,
                                FrameCanvas& canvas, double caller_ms) {
  const Communicator& ranks = session_.all_ranks();
  const bool on_gpu = session_.device == Device::cuda;
  Easel easel;
  merger_.count_as_merging([&] {
    std::byte* const room = gallery_.open(plane_count(view) * plane_bytes(view));
    easel = {reinterpret_cast<Rgba8*>(room), reinterpret_cast<float*>(room + plane_bytes(view))};
  });
  // Rank 0's picture may be wanted elsewhere, or on its GPU.
  if (!ranks.is_root() || !(canvas.easel().picture || on_gpu)) canvas.lend(easel);

  View band = view;
  band.window = bands_.window_of(ranks.rank());
  EffortMeter meter{on_gpu};
  Surfaces surfaces;
  meter.count(&Effort::surfaces, [&] {
    surfaces = bands_.surfaces(stage);
    surfaces.window.reset();
    if (band.window->empty()) return;
    passes_.draw(stage, surfaces, band, sampling, &canvas, {});
    if (!ranks.is_root()) canvas.hand_over();
  });
  merger_.count_as_merging([&] {
    bands_.learn(meter.effort.surfaces + caller_ms);
    collect(view);
    if (ranks.is_root()) canvas.take_lower_rows(view, easel);
  });
  return static_cast<std::int64_t>(surfaces.triangles);
}

void BandPainter::collect(const View& view) {
  const std::size_t row_bytes = view.size.width * sizeof(Rgba8);
  std::vector<Gallery::Parcel> parcels;
  for (int rank = 1; rank < bands_.owners(); ++rank)
    for (std::size_t plane = 0; plane < plane_count(view); ++plane)
      if (const Rect band = bands_.window_of(rank); !band.empty())
        parcels.push_back({rank, plane * plane_bytes(view) + band.top * row_bytes, row_bytes,
                           row_bytes, static_cast<std::size_t>(band.height())});
  gallery_.collect(parcels);
}

}  // namespace weft
