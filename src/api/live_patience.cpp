#include "api/live_patience.h"

#include <algorithm>

#include "frame/layer_look.h"

namespace weft {
namespace {

constexpr int most_doublings = 4;
/// A revision is part of a drag if it comes within so many times the patience of the last.
constexpr double drag_gap = 3;

/// Unset layers stand for one that is automatic.
std::vector<Layer> shown_layers(const Scene& scene) {
  std::vector<Layer> layers = scene.layers.value_or(std::vector<Layer>(1));
  std::erase_if(layers, [](const Layer& layer) { return !layer.visible; });
  return layers;
}

bool has_same_values(const Layer& a, const Layer& b) {
  return a.field == b.field && a.color.field == b.color.field &&
         a.color.component == b.color.component && a.zones == b.zones;
}

}  // namespace

void LivePatience::begin(std::shared_ptr<const Scene> scene) {
  scene_ = std::move(scene);
  layers_.clear();
  begun_ = Clock::now();
  in_drag_ = since(ended_) < drag_gap * session_.options.patience;
  if (!in_drag_) fruitless_ = 0;
  gave_up_ = false;
}

void LivePatience::work_on(const Plan& plan, std::span<const std::size_t> layers) {
  layers_.clear();
  for (const std::size_t layer : layers) layers_.push_back(plan.layers[layer].layer);
}

void LivePatience::end() {
  scene_ = nullptr;
  ended_ = Clock::now();
  if (gave_up_) fruitless_ = std::min(fruitless_ + 1, most_doublings);
}

bool LivePatience::is_spent() const {
  return since(begun_) >= session_.options.patience * (1 << fruitless_);
}

bool LivePatience::is_of_use_to(const Scene& newest) const {
  if (newest.time != scene_->time) return false;
  if (newest.data == scene_->data && newest.layers == scene_->layers) return true;
  const auto is_of_use = [&](const Layer& mine) {
    return std::ranges::any_of(shown_layers(newest), [&](const Layer& wanted) {
      if (wanted.data.value_or(newest.data) != mine.data.value_or(scene_->data)) return false;
      return layers_.empty() || (has_same_values(mine, wanted) &&
                                 (session_.loading || with_look(mine, wanted) == wanted));
    });
  };
  return std::ranges::any_of(layers_.empty() ? shown_layers(*scene_) : layers_, is_of_use);
}

bool LivePatience::gives_up() {
  const auto newest = scene_ && is_spent() ? orders_.newest_scene() : nullptr;
  if (!orders_.is_closed() && (!newest || is_of_use_to(*newest))) return false;
  gave_up_ = true;
  return true;
}

void LivePatience::give_up_if(bool condition) {
  gave_up_ = condition || orders_.is_closed();
  if (gave_up()) fail("cancelled");
}

void LivePatience::pause() { give_up_if(is_spent() && orders_.newest_scene()); }

void LivePatience::pause_after_preview() {
  fruitless_ = 0;
  give_up_if(orders_.newest_scene(in_drag_ ? session_.options.patience : 0) != nullptr);
}

bool LivePatience::gave_up() {
  gave_up_ = session_.all_ranks().reduce(gave_up_, Communicator::Reduction::max) > 0;
  return gave_up_;
}

}  // namespace weft
