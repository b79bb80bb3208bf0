#include "frame/studio.h"

#include <algorithm>

#include "comm/agreement.h"
#include "core/error.h"
#include "core/trace.h"
#include "frame/device_choice.h"
#include "frame/film_start.h"

namespace weft {
namespace {

Extent size_of(const Scene& scene) { return {scene.size[0], scene.size[1]}; }

bool same_on_all(Communicator& ranks, std::span<const double> values) {
  const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  return is_same_on_all(ranks, static_cast<double>(std::hash<std::string_view>()(bytes)));
}

}  // namespace

std::size_t Studio::steps_left_out(const Scene& scene) {
  if (scene.time.kind != TimeChoice::Kind::all) return 0;
  const Content content{scene.data, scene.layers};
  if (left_out_ && left_out_->first == content) return left_out_->second;
  const std::vector<double> all = times_of(library_, scene);
  const double start = start_of_film(session_.ranks, library_, scene);
  const std::size_t count = std::ranges::lower_bound(all, start) - all.begin();
  if (count > 0)
    session_.note(fmt::format("starting at time {}: earlier steps lack a field or a zone", start));
  left_out_ = {content, count};
  return count;
}

std::vector<double> Studio::times(const Scene& scene) {
  const std::vector<double> all = times_of(library_, scene);
  return {all.begin() + static_cast<std::ptrdiff_t>(steps_left_out(scene)), all.end()};
}

Studio::Content Studio::content_of(const Scene& scene, std::size_t step) {
  validate(scene);
  if (workshop_.forget_outdated_values()) stage_ = nullptr;
  return {scene.data, scene.layers, time_of(library_, scene, steps_left_out(scene) + step),
          scene.time.kind == TimeChoice::Kind::all};
}

Workshop& Studio::begin(const Scene& scene, std::size_t step, Workshop::Use use) {
  const Content content = content_of(scene, step);
  stage_ = nullptr;
  const int spare_ranks = spare_ranks_of(scene, session_.ranks.size());
  if (std::exchange(session_.spare_ranks, spare_ranks) != spare_ranks) {
    workshop_.forget_all();
    library_.forget_all();
  }
  if (std::exchange(built_for_series_, content.whole_series) != content.whole_series)
    workshop_.forget_all();
  // The last step's layers make room for the next step's data.
  if (use == Workshop::Use::still && content.time != workshop_.plan().time)
    workshop_.forget_what_has_times();
  Plan plan{place_layers(library_, scene, content.time, Purpose::drawing), content.time};
  if (holding_) library_.hold();
  consider_gpu(plan.layers, scene);
  workshop_.begin(std::move(plan), use);
  library_.close_unused();
  return workshop_;
}

Stage& Studio::set_up(const Scene& scene, std::size_t step) {
  const Content content = content_of(scene, step);
  if (stage_ && content == content_) return *stage_;
  const Plan& plan = begin(scene, step, Workshop::Use::still).plan();

  const TraceSpan span("build layers");
  const Setting setting = setting_of(plan, session_.device);
  for (const Workshop::Job& job : workshop_.jobs()) workshop_.build(job);
  workshop_.finish();
  std::vector<BuiltLayer> layers(plan.layers.size());
  for (std::size_t layer = 0; layer < layers.size(); ++layer)
    if (workshop_.shows(layer)) layers[layer] = workshop_.built(layer);
  particles_.take(layers, holding_ || content.whole_series ? ParticleStream::Use::film
                                                           : ParticleStream::Use::still);
  stage_ = std::make_unique<Stage>(setting, std::move(layers));
  stage_->show(particles_);
  content_.time = content.time;
  if (!in_film() || content != content_) framed_.reset();
  content_ = content;
  return *stage_;
}

void Studio::put_away() {
  stage_ = nullptr;
  particles_.clear();
  artist_.put_away();
  ensemble_.put_away();
}

void Studio::read_ahead(const Scene& scene, std::size_t step) {
  if (!content_.whole_series) return;
  const std::vector<double> all = times(scene);
  if (step < all.size()) library_.read_ahead(all[step]);
}

std::vector<double> Studio::refresh(const Scene& scene) {
  stage_ = nullptr;
  workshop_.forget_all();
  left_out_.reset();
  Communicator& world = session_.all_ranks();
  // The ranks look at slightly different moments, and a solver may write in between.
  for (int tries = 0; tries < 10; ++tries) {
    std::vector<double> whole;
    in_group(session_, [&] {
      library_.refresh();
      whole = times_of(library_, scene);
    });
    if (!same_on_all(world, whole)) continue;
    bool is_complete = false;
    in_group(session_, [&] {
      whole = times(scene);
      is_complete = library_.newest_is_complete();
    });
    if (world.reduce(is_complete, Communicator::Reduction::min) == 0) whole.pop_back();
    if (same_on_all(world, whole)) return whole;
    left_out_.reset();
  }
  fail("the ranks do not see the same time steps");
}

void Studio::consider_gpu(std::span<const PlacedLayer> layers, const Scene& scene) {
  if (!may_use_gpu(session_.options)) return;
  const Device before = session_.device;
  const auto pixels = static_cast<double>(size_of(scene).pixels());
  const std::string reason =
      choose_device(session_, workload_of(session_, layers, pixels, scene.samples.value_or(1)));
  if (session_.device != before) workshop_.forget_all();
  if (!reason.empty() && !std::exchange(explained_device_, true))
    session_.note("not using the GPU: " + reason);
}

Studio::Framing Studio::framing_of(const Scene& scene) {
  Framing framing{scene.camera, scene.size, scene.annotations};
  if (framing.camera.azimuth) framing.camera.azimuth = 0;
  return framing;
}

bool Studio::leaves_a_trace(const Scene& scene) const {
  if (holding_) return true;
  if (scene.time.kind != TimeChoice::Kind::all) return false;
  // Particles go through every step, and a film's camera is framed for its first.
  return (scene.layers &&
          std::ranges::count(*scene.layers, LayerType::particles, &Layer::type) > 0) ||
         !framed_ || framed_->first != framing_of(scene) || !content_.whole_series ||
         content_.data != scene.data || content_.layers != scene.layers;
}

Camera Studio::framed_camera(const Scene& scene) {
  const Framing framing = framing_of(scene);
  if (!framed_ || framed_->first != framing)
    framed_ = {framing, stage_->framed(session_.ranks, scene.camera, size_of(scene),
                                       scene.annotations, in_film())};
  return scene.camera.azimuth ? orbited(framed_->second, *scene.camera.azimuth) : framed_->second;
}

}  // namespace weft
