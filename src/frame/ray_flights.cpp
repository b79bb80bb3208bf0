#include "frame/ray_flights.h"

#include <algorithm>
#include <list>
#include <utility>

#include "core/parallel.h"
#include "frame/artist.h"
#include "frame/viewings.h"
#include "render/lattice/ray_caster.h"

namespace weft {
namespace {

/// So many images exchange messages at once; later ones wait their turn.
constexpr int images_at_once = 4;

/// The rays of one layer for one anti-aliasing sample.
struct FlyingRays {
  RayImage rays;
  RayStyle style;
  bool merged = false;
  std::optional<PendingComposite> pending;  // last, as it borrows the rays
};

struct Flight {
  Viewing viewing;
  std::optional<Annotations> annotations;
  Rgba8 background;
  int samples;
  std::list<FlyingRays> images;  ///< By sample, then by layer.

  [[nodiscard]] bool merged() const { return std::ranges::all_of(images, &FlyingRays::merged); }
};

}  // namespace

struct RayFlights::State {
  const Session& session;
  Compositor compositor;
  std::list<Flight> flights;
  BlockBins bins;
  std::vector<Buffer<std::int32_t>> spare_words;
  std::optional<FrameCanvas> canvas;
  Device canvas_device = Device::scalar;
  BlendImage blend;

  /// All ranks start the images in one order, though not at one time.
  bool start_next_image() {
    for (Flight& flight : flights)
      for (FlyingRays& image : flight.images)
        if (!image.merged && !image.pending) {
          const auto [frame, mine] = image.rays.for_merging(session.ranks.is_root());
          image.pending = compositor.start(frame, mine);
          return true;
        }
    return false;
  }

  /// A flight that fails is dropped.
  void collect(std::list<Flight>::iterator flight, bool wait) {
    for (FlyingRays& image : flight->images) {
      if (!image.pending || !(wait || image.pending->ready())) continue;
      try {
        image.rays.set_merged(std::exchange(image.pending, std::nullopt)->finish().drawn());
      } catch (const Error&) {
        flights.erase(flight);
        throw;
      }
      image.merged = true;
    }
  }

  void collect_all(bool wait) {
    while (wait && start_next_image()) continue;
    for (auto flight = flights.begin(); flight != flights.end(); ++flight) collect(flight, wait);
  }

  Picture picture_of(Flight& flight) {
    if (!canvas || canvas_device != session.device) canvas.emplace(canvas_device = session.device);
    const std::size_t layers = flight.images.size() / flight.samples;
    auto image = flight.images.begin();
    for (int sample = 0; sample < flight.samples; ++sample) {
      canvas->begin(image->rays.view);
      for (std::size_t layer = 0; layer < layers; ++layer, ++image) {
        show_rays(session.device, image->style, layers > 1, image->rays, blend);
        canvas->stack(blend);
      }
      canvas->resolve({}, flight.background, sample, flight.samples);
    }
    const std::span<Rgba8> pixels = canvas->picture();
    if (flight.annotations) annotate(pixels, flight.viewing, *flight.annotations);
    return {flight.viewing.size.width, flight.viewing.size.height, pixels};
  }
};

RayFlights::RayFlights(const Session& session) {
  session.ranks.check_in();
  state_.reset(new State{
      session, Compositor(session.ranks, {.schedule = "binary-tree",
                                          .ranks_per_node = session.options.ranks_per_node,
                                          .progress = ProgressMode::steps,
                                          .frames_at_once = images_at_once,
                                          // A solver's steps may take any time.
                                          .time_limit = 0,
                                          .threads = thread_count()})});
}

RayFlights::~RayFlights() = default;

bool RayFlights::can_carry(const Stage& stage) {
  return !stage.rays().empty() && std::ranges::all_of(stage.layers(), [](const BuiltLayer& layer) {
    return layer.rays || layer.empty();
  });
}

void RayFlights::start(Stage& stage, const Scene& scene, const Camera& camera) {
  State& state = *state_;
  Communicator& ranks = state.session.ranks;
  Flight flight{.viewing = {camera, {scene.size[0], scene.size[1]}},
                .background = background_of(scene),
                .samples = samples_of(stage, scene)};
  if (scene.annotations) flight.annotations = annotations_of(stage, scene);
  View view = view_of(flight.viewing, stage.subject().bounds);
  for (int sample = 0; sample < flight.samples; ++sample) {
    view.jitter = sample_offset(sample, flight.samples);
    for (const RayLayer* layer : stage.rays()) {
      FlyingRays& image = flight.images.emplace_back();
      if (!state.spare_words.empty()) {
        image.rays.words = std::move(state.spare_words.back());
        state.spare_words.pop_back();
      }
      layer->subject->cast(view, nullptr, state.bins, image.rays);
      image.style = layer->subject->style();
      image.merged = ranks.size() == 1 || image.rays.area.empty();
    }
  }
  // A rank can only wait if the others do too: they may otherwise be waiting for it in the solver.
  const auto unmerged = std::ranges::count(state.flights, false, &Flight::merged);
  if (ranks.reduce(static_cast<double>(unmerged), Communicator::Reduction::max) >= most_unmerged)
    state.collect_all(true);
  state.flights.push_back(std::move(flight));
}

void RayFlights::step() {
  if (state_->flights.empty()) return;
  if (!state_->start_next_image()) state_->compositor.progress();
  state_->collect_all(false);
}

std::size_t RayFlights::in_flight() const { return state_->flights.size(); }

std::optional<Picture> RayFlights::take(bool wait) {
  State& state = *state_;
  if (wait) state.collect_all(true);
  if (state.flights.empty() || !state.flights.front().merged()) return std::nullopt;
  Flight flight = std::move(state.flights.front());
  state.flights.pop_front();
  const Picture picture = state.session.ranks.is_root() ? state.picture_of(flight) : Picture();
  for (FlyingRays& image : flight.images)
    if (state.spare_words.size() < images_at_once)
      state.spare_words.push_back(std::move(image.rays.words));
  return picture;
}

}  // namespace weft
