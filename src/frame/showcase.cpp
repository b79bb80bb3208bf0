#include "frame/showcase.h"

#include <algorithm>

#include "frame/chosen_layer.h"
#include "frame/layer_look.h"

namespace weft {
namespace {

bool is_blended_brick(const BuiltLayer& built) { return built.brick && !built.look()->style.peaks; }

/// Layers have no names, so one is taken for an edit of the one that was in its place.
bool is_edit_of(const Layer& layer, const Layer& before) {
  return layer.type == before.type && layer.data == before.data && layer.mode == before.mode;
}

/// What was chosen before is the best guess of what will be, if it was chosen for the same.
Layer likely_choices(const PlacedLayer& placed, const Showcase::Place* before) {
  const Layer& layer = placed.layer;
  if (before && before->layer == layer) return before->chosen;
  Layer chosen = first_choices(placed, layer);
  const bool same_look =
      before && before->layer.field == layer.field && with_look(layer, before->layer) == layer;
  return same_look ? with_look(std::move(chosen), before->chosen) : chosen;
}

void take_current(const Workshop& workshop, std::size_t layer, Showcase::Place& place) {
  if (workshop.is_current(layer)) {
    place.chosen = workshop.built(layer).chosen();
    place.chosen.visible = place.layer.visible;
  }
  if (workshop.is_current(layer) || !workshop.shows(layer)) place.completeness = Completeness::full;
}

}  // namespace

void Showcase::begin(const Workshop& workshop) {
  std::vector<Place> places;
  for (const PlacedLayer& placed : workshop.plan().layers) {
    const std::size_t layer = places.size();
    const bool edited = layer < places_.size() && is_edit_of(placed.layer, places_[layer].layer);
    const Place* before = edited ? &places_[layer] : nullptr;
    Place& place = places.emplace_back(Place{placed.layer, likely_choices(placed, before)});
    if (before) place.seconds = before->seconds;
    take_current(workshop, layer, place);
    if (!workshop.shows(layer)) continue;
    const BuiltLayer& kept = workshop.built(layer);
    if (kept.surface || (workshop.is_current(layer) && !is_blended_brick(kept)))
      place.built = kept;
    else if (before)
      place.built = before->built;
  }

  // Bricks that blend fit together only as they were built.
  const auto bricks = [](const std::vector<Place>& all) {
    return std::ranges::count_if(all, is_blended_brick, &Place::built);
  };
  const bool lacks_bricks = bricks(places) != bricks(places_);
  for (std::size_t layer = 0; layer < places.size(); ++layer) {
    Place& place = places[layer];
    if (lacks_bricks && is_blended_brick(place.built)) place.built = {};
    if (workshop.shows(layer) && place.built != workshop.built(layer))
      place.completeness = Completeness::waiting;
  }
  places_ = std::move(places);
}

void Showcase::show_sketch(const Workshop::Job& job, std::span<const BuiltLayer> sketch,
                           Completeness completeness) {
  for (std::size_t i = 0; i < job.size(); ++i) {
    places_[job[i]].built = sketch[i];
    places_[job[i]].completeness = completeness;
  }
}

void Showcase::show_built(const Workshop& workshop, const Workshop::Job& job,
                          std::optional<double> seconds) {
  for (const std::size_t layer : job) {
    Place& place = places_[layer];
    take_current(workshop, layer, place);
    if (workshop.shows(layer)) place.built = workshop.built(layer);
    place.seconds = seconds.value_or(place.seconds);
  }
}

std::vector<BuiltLayer> Showcase::layers() const {
  std::vector<BuiltLayer> layers;
  for (const Place& place : places_) layers.push_back(place.built);
  return layers;
}

}  // namespace weft
