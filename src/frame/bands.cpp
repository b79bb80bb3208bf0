#include "frame/bands.h"

#include <algorithm>
#include <utility>

#include "core/trace.h"
#include "data/vicinity.h"
#include "frame/band_sorter.h"
#include "frame/particle_stream.h"
#include "render/raster/drawable.h"

namespace weft {
namespace {

/// The rasteriser starts drawing at such a row.
constexpr int band_step = 8;
constexpr std::size_t most_band_tracks = 256;

double widest_radius(const SurfaceLayer& layer) {
  const SurfaceStyle& style = layer.style();
  const Mesh& mesh = layer.mesh();
  const bool is_filled =
      style.draw == SurfaceStyle::Draw::surface && mesh.primitive_count() == mesh.triangle_count();
  return is_filled ? 0 : std::max(style.line_width, style.point_size) / 2;
}

}  // namespace

void Bands::deal(const Stage& stage, const View& view, std::uint64_t track) {
  const TraceSpan span("sort into bands");
  if (tracks_.size() >= most_band_tracks && !tracks_.contains(track)) tracks_.clear();
  track_ = track;
  size_ = view.size;
  wanted_ = view.wanted();
  const int parts =
      std::min(session_.ranks.size() - session_.spare_ranks, size_.height / band_step + 1);
  borders_ = tracks_[track].cut(wanted_.top, wanted_.bottom, parts, size_.height, band_step);

  guests_.clear();
  for (const BuiltLayer& layer : stage.layers()) {
    const ParticleStream* stream = stage.particles_of(guests_.size());
    guests_.push_back(stream          ? trade(*stream, view)
                      : layer.surface ? trade(*layer.surface, view)
                                      : Guests{});
  }
}

// Primitives travel as the mesh has them, and the owner projects them again. So they are drawn by
// the same arithmetic as in one process, and a band's border clips pixels, never geometry.
Bands::Guests Bands::trade(const SurfaceLayer& layer, const View& view) const {
  const int rank = session_.ranks.rank();
  const Mesh& mesh = layer.mesh_on_host();
  auto runs = BandSorter(view, borders_, layer.placement() * mesh.to_world, widest_radius(layer))
                  .sort(mesh);
  // This rank's own primitives are drawn where they lie.
  Guests guests;
  std::vector<PrimitiveRun> kept;
  if (rank < owners()) kept.swap(runs[rank]);
  for (const auto& [first, count] : kept)
    guests.triangles +=
        std::min(first + count, mesh.triangle_count()) - std::min(first, mesh.triangle_count());
  auto [parts, own] = trade_parts(session_.ranks, mesh, runs);
  for (const Mesh& part : parts) guests.triangles += part.triangle_count();
  const std::span<Mesh> all = parts;
  guests.from_lower = std::make_unique<SurfaceLayer>(layer, joined_meshes(all.first(own)));
  guests.from_higher = std::make_unique<SurfaceLayer>(layer, joined_meshes(all.subspan(own + 1)));
  return guests;
}

Bands::Guests Bands::trade(const ParticleStream& stream, const View& view) const {
  const Drawable::State& held = stream.drawable().state();
  std::vector<Spot> mine(held.spots.count);
  memory::copy(device_ == Device::cuda, mine.data(), held.spots.spots, mine.size() * sizeof(Spot));
  auto lists = BandSorter(view, borders_, held.to_world, held.spots.paint.radius).sort(mine);
  std::vector<int> takers;
  for (int rank = 0; rank < owners(); ++rank)
    if (rank != session_.ranks.rank() && !lists[rank].empty()) takers.push_back(rank);
  const Vicinity partners = Vicinity::of_addressees(session_.ranks, takers);
  std::vector<std::vector<Spot>> given(partners.slots());
  for (const int rank : takers) given[partners.slot_of(rank)] = std::move(lists[rank]);
  std::vector<Spot> theirs;
  for (const auto& list : partners.trade(std::move(given)))
    theirs.insert(theirs.end(), list.begin(), list.end());

  Guests guests{.spots = to_buffer(theirs, device_),
                .spots_drawable = std::make_unique<Drawable>(device_, held.bounds, held.to_world,
                                                             stream.layer().style())};
  guests.spots_drawable->show({guests.spots.data(), guests.spots.size()});
  return guests;
}

Surfaces Bands::surfaces(const Stage& stage) const {
  Surfaces surfaces{.window = window_of(session_.ranks.rank())};
  const bool has_band = !surfaces.window->empty();
  // An area is rounded up to whole packets, and has a further one for soundings if it ends on one.
  if (has_band && surfaces.window->bottom < wanted_.bottom) --surfaces.window->bottom;
  for (std::size_t number = 0; number < guests_.size(); ++number) {
    const SurfaceLayer* layer = stage.layers()[number].surface.get();
    if (!layer) continue;
    const Guests& guests = guests_[number];
    const ParticleStream* stream = stage.particles_of(number);
    auto& list = layer->translucent() ? surfaces.translucent : surfaces.opaque;
    list.push_back(stream ? guests.spots_drawable.get() : &guests.from_lower->drawable());
    if (has_band) list.push_back(stream ? &stream->drawable() : &layer->drawable());
    if (!stream) list.push_back(&guests.from_higher->drawable());
    surfaces.triangles += guests.triangles;
  }
  return surfaces;
}

Rect Bands::window_of(int rank) const {
  if (rank >= owners()) return {};
  return wanted_.within({0, borders_[rank], size_.width, borders_[rank + 1]});
}

void Bands::learn(double milliseconds) {
  std::vector<double> times(owners());
  if (session_.ranks.rank() < owners()) times[session_.ranks.rank()] = milliseconds;
  session_.ranks.reduce(times, Communicator::Reduction::max);
  if (session_.options.balance) tracks_[track_].learn(borders_, size_.height, times);
}

}  // namespace weft
