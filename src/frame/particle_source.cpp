#include "frame/particle_source.h"

#include <algorithm>

#include "core/error.h"
#include "frame/field_lookup.h"
#include "frame/flow_data.h"
#include "frame/layer_geometry.h"
#include "frame/layer_look.h"

namespace weft {

/// What stays with the data from one source to the next.
struct ParticleCache {
  /// The data once more, for ranks that hold it otherwise than those that draw.
  struct Copy {
    std::pair<int, bool> placement;
    std::unique_ptr<Communicator> ranks;
    std::optional<Session> session;
    std::optional<Library> library;
  };
  struct Surveyed {
    std::string field;
    double time;
    flow::Survey survey;
  };

  std::list<Copy> copies;
  std::list<Surveyed> surveys;
};

namespace {

constexpr int usual_emitter_count = 200;
constexpr double most_alive = 1e9;
/// An emitter's shape is filled with about so many places, from which each step picks anew.
constexpr int usual_places = 8192, most_variants = 32;
constexpr double most_copied_bytes = 64e6;

ParticleCache& particle_cache_of(const Dataset& data) {
  auto& cache = data.grid ? data.grid->particle_cache : data.cells->particle_cache;
  if (!cache) cache = std::make_shared<ParticleCache>();
  return *cache;
}

/// A copy spreads the particles evenly over the ranks, and spares them every hand-over.
bool is_copied(const PlacedLayer& placed) {
  if (is_held(placed.spec.path)) return false;
  if (placed.layer.field_placement != FieldPlacement::automatic)
    return placed.layer.field_placement == FieldPlacement::copied;
  constexpr double bytes_a_point = 12, copied_bytes_a_cell = 500;
  const Dataset& data = placed.data;
  const double bytes =
      data.grid ? bytes_a_point * static_cast<double>(data.grid->header().grid.point_box().count())
                : copied_bytes_a_cell * static_cast<double>(data.cells->facts().cells);
  return bytes <= most_copied_bytes;
}

std::int64_t slots_of(const Layer& layer) {
  std::int64_t slots = layer.emitters.empty() ? usual_emitter_count : 0;
  for (const Seeds& emitter : layer.emitters)
    slots += emitter.shape == Seeds::Shape::points ? std::ssize(emitter.points)
                                                   : emitter.count.value_or(usual_emitter_count);
  return slots;
}

class SourceMaker {
 public:
  SourceMaker(const Session& session, PlacedLayer& placed, std::span<const FieldChoice> carried)
      : session_(session),
        placed_(placed),
        layer_(placed.layer),
        carried_(carried),
        field_(shown_field(placed).field),
        data_(session, placed.data),
        cache_(particle_cache_of(placed.data)) {}

  [[nodiscard]] ParticleSource make() {
    const Dataset& data = placed_.data;
    const int ranks = session_.ranks.size();
    const int advecting = std::min(layer_.advecting_ranks, ranks - 1);
    if (advecting < layer_.advecting_ranks)
      session_.note(fmt::format("{} ranks only advect, as one has to draw", advecting));
    const int holders = advecting > 0 ? advecting : ranks;
    const bool copied = holders > 1 && is_copied(placed_);
    source_.habitat = {placed_.spec,         layer_.zones, std::nullopt, session_.device,
                       session_.spare_ranks, advecting,    copied};
    if (data.cells) source_.habitat.faces_version = data.cells->header().faces_version;

    choose_defaults();
    source_.layer = with_look(layer_, {});
    source_.time = data_.times().empty() ? 0 : data_.times()[data_.present_step()];
    source_.rules = {static_cast<float>(*layer_.step), layer_.lifetime, layer_.pool,
                     holders > 1 && !copied};
    if (!std::isnormal(source_.rules.duration))
      fail("a step of {:.6g} is beyond what particles can take\n  Use 1e-37 to 1e38.",
           *layer_.step);
    source_.to_world = data_.at(data_.present_step(), {&field_, 1})[0].domain->to_world();
    source_.room = data.grid ? data.grid->header().grid.index_bounds()
                             : data.bounds().transformed(source_.to_world.inverse());
    const std::vector<Vec3> places = emitters_places();
    source_.reach = reach_from(places);

    if (advecting > 0 || copied)
      settle_in_copy(places, holders);
    else
      settle(data_, data, places);
    if (session_.ranks.reduce(!source_.emitters.places.empty(), Communicator::Reduction::max) == 0)
      session_.note("there are no particles: no emitter lies in the data");
    return std::move(source_);
  }

 private:
  /// Of the last step, so that the defaults hold still while time plays.
  [[nodiscard]] const flow::Survey& survey() {
    const std::vector<double>& times = data_.times();
    if (data_.present_step() + 1 >= times.size()) return data_.survey(field_);
    const std::string& name = placed_.data.fields()[field_].name;
    for (const auto& [field, time, survey] : cache_.surveys)
      if (field == name && time == times.back()) return survey;
    std::optional<flow::Survey> made;
    try {
      session_.ranks.together([&] {
        made.emplace(data_.at(times.size() - 1, {&field_, 1})[0], data_.setting());
      });
    } catch (const Error&) {
      made = data_.survey(field_);  // The last step has other cells, or is half written.
    }
    return cache_.surveys.emplace_back(ParticleCache::Surveyed{name, times.back(), *made}).survey;
  }

  /// A plane across a whole flow would fill the picture, where a line leaves a sheet.
  [[nodiscard]] Seeds default_emitter(int count) {
    Seeds seeds = survey().seeds(count);
    const bool is_across =
        seeds.shape == Seeds::Shape::plane && survey().direction() == FlowDirection::both;
    if (!is_across) return seeds;
    const Vec3 center = to_vec(seeds.center), u = to_vec(seeds.u), v = to_vec(seeds.v);
    // In two dimensions the plane is all of the data, and flows mostly run along its length.
    const Vec3 half = (length(u) > length(v)) != data_.setting().thin_axis.has_value() ? u : v;
    return {.shape = Seeds::Shape::line,
            .count = count,
            .from = to_array(center - half),
            .to = to_array(center + half)};
  }

  void choose_defaults() {
    if (layer_.emitters.empty()) layer_.emitters.emplace_back();
    for (Seeds& emitter : layer_.emitters)
      emitter = emitter.shape == Seeds::Shape::automatic
                    ? default_emitter(emitter.count.value_or(usual_emitter_count))
                    : data_.settled(emitter, field_, usual_emitter_count);
    if (!layer_.step) layer_.step = survey().size() / survey().speed() / Layer().lifetime;
  }

  /// By the ids of Emitters::places.
  [[nodiscard]] std::vector<Vec3> emitters_places() {
    const std::int64_t slots = slots_of(layer_);
    if (most_particles_of(layer_) > most_alive)
      fail("{} particles a step that live {} steps are over {:.0f}\n  Emit fewer, or set a pool.",
           slots, layer_.lifetime, most_alive);
    const auto variants = static_cast<int>(std::clamp<std::int64_t>(
        usual_places / std::max<std::int64_t>(slots, 1), 1, most_variants));
    std::vector<Vec3> places;
    for (Seeds emitter : layer_.emitters) {
      if (emitter.shape == Seeds::Shape::points) {
        for (const Triple& point : emitter.points)
          places.insert(places.end(), variants, to_vec(point));
        continue;
      }
      *emitter.count *= variants;
      std::ranges::copy(data_.points_of(emitter), std::back_inserter(places));
    }
    source_.emitters.variants = variants;
    source_.emitters.slots = static_cast<std::uint32_t>(places.size() / variants);
    return places;
  }

  [[nodiscard]] Bounds reach_from(std::span<const Vec3> places) {
    const Bounds all = placed_.data.bounds();
    const double way = survey().speed() * *layer_.step * layer_.lifetime;
    Bounds reach;
    for (const Vec3& place : places) reach.include(place);
    if (reach.empty()) return all;
    for (int axis = 0; axis < 3; ++axis) {
      reach.low[axis] = std::clamp(reach.low[axis] - way, all.low[axis], all.high[axis]);
      reach.high[axis] = std::clamp(reach.high[axis] + way, all.low[axis], all.high[axis]);
    }
    return reach;
  }

  /// `share` of `shares` is of the slots, for ranks that each have the whole field.
  void settle(FlowData& flow, const Dataset& data, std::span<const Vec3> places,
              std::uint64_t share = 0, std::uint64_t shares = 1) {
    const auto snapshot = [&](std::size_t field) {
      const std::size_t here = find_like(data.fields(), placed_.data.fields()[field]).value();
      return flow.at(flow.present_step(), {&here, 1})[0];
    };
    source_.velocity = snapshot(field_);
    for (const FieldChoice& choice : carried_)
      source_.carried.push_back(choice.field == field_ ? std::nullopt
                                                       : std::optional(snapshot(choice.field)));
    flow::Emitters& emitters = source_.emitters;
    const std::size_t first = emitters.slots * share / shares * emitters.variants;
    const std::size_t end = emitters.slots * (share + 1) / shares * emitters.variants;
    std::vector<flow::Particle> mine =
        source_.velocity.domain->place(places.subspan(first, end - first));
    for (flow::Particle& place : mine) place.id += static_cast<std::uint32_t>(first);
    emitters.places = to_buffer(mine, session_.device);
  }

  [[nodiscard]] ParticleCache::Copy& copy() {
    Communicator& ranks = session_.ranks;
    const std::pair placement{source_.habitat.advecting_ranks, source_.habitat.is_copied};
    const auto known = std::ranges::find(cache_.copies, placement, &ParticleCache::Copy::placement);
    if (known != cache_.copies.end()) return *known;
    auto group = source_.habitat.is_copied ? std::move(thread_ranks(1).front())
                                           : ranks.split(source_.is_advected_by(ranks));
    ranks.check_in();
    ParticleCache::Copy& made = cache_.copies.emplace_back();
    made.placement = placement;
    made.ranks = std::move(group);
    made.library.emplace(made.session.emplace(Session{*made.ranks}));
    return made;
  }

  void settle_in_copy(std::span<const Vec3> places, int holders) {
    ParticleCache::Copy& own = copy();
    own.session->device = session_.device;
    const int share = session_.ranks.rank() - (session_.ranks.size() - holders);
    if (share >= 0)
      own.ranks->together_as_group([&] {
        const Scene scene{.data = placed_.spec, .layers = {{layer_}}};
        const Dataset data =
            place_layers(*own.library, scene, source_.time, Purpose::drawing)[0].data;
        FlowData flow(*own.session, data);
        if (source_.habitat.is_copied)
          settle(flow, data, places, share, holders);
        else
          settle(flow, data, places);
      });
    session_.ranks.check_in();
  }

  const Session& session_;
  const PlacedLayer& placed_;
  Layer& layer_;
  std::span<const FieldChoice> carried_;
  std::size_t field_;
  FlowData data_;
  ParticleCache& cache_;
  ParticleSource source_;
};

}  // namespace

std::int64_t ParticleSource::first_step_for(std::int64_t steps) const {
  const bool may_fill = rules.most && *rules.most < std::int64_t{emitters.slots} * rules.lifetime;
  return std::max<std::int64_t>(steps - std::int64_t{rules.lifetime} * (may_fill ? 8 : 1), 0);
}

double most_particles_of(const Layer& layer) {
  const double all = static_cast<double>(slots_of(layer)) * layer.lifetime;
  return layer.pool ? std::min<double>(*layer.pool, all) : all;
}

int spare_ranks_of(const Scene& scene, int ranks) {
  int spare = 0;
  for (const Layer& layer : scene.layers.value_or(std::vector<Layer>()))
    spare = std::max(spare, layer.advecting_ranks);
  return std::min(spare, ranks - 1);
}

std::shared_ptr<const ParticleSource> particle_source(const Session& session, PlacedLayer& placed,
                                                      std::span<const FieldChoice> carried) {
  return std::make_shared<ParticleSource>(SourceMaker(session, placed, carried).make());
}

}  // namespace weft
