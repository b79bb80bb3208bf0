#include "frame/cell_data.h"

#include <malloc.h>

#include <algorithm>
#include <future>
#include <map>

#include "core/parallel.h"
#include "data/lattice/site_samples.h"
#include "data/volume_shares.h"
#include "extract/cells/samples.h"
#include "extract/derived_fields.h"
#include "frame/cell_step.h"
#include "frame/mesh_checksums.h"

namespace weft {
namespace {

/// What a summary is of. Fields go by name, as their numbers differ between steps.
struct Topic {
  std::string name;
  Association association;
  int component;
  double low = 0, high = 0;  ///< Of a histogram.
  int bins = 0;
  bool operator==(const Topic&) const = default;
};

template <class Summary>
using Summaries = std::list<std::pair<Topic, Summary>>;

template <class Summary, class Make>
const Summary& recall(Summaries<Summary>& known, const Topic& topic, const Make& make) {
  for (const auto& [other, summary] : known)
    if (other == topic) return summary;
  return known.emplace_back(topic, make()).second;
}

}  // namespace

struct CellData::State {
  Session& session;
  std::shared_ptr<CellFile> file;
  CellChoice choice;

  std::unique_ptr<CellStep> now;
  bool stale = false;  ///< Then `now` only lends its mesh to the next step.
  std::map<std::size_t, MeshChecksums> checksums;  ///< By step.
  Facts facts;
  double mesh_seconds = 0;
  std::optional<BoundarySurvey> survey;

  bool whole_series = false;
  bool holding = false;
  bool warned = false;
  Summaries<ValueRange> ranges;
  Summaries<Histogram> histograms;
  Summaries<std::vector<double>> volumes;
  std::optional<Bounds> lasting_bounds;

  std::future<std::unique_ptr<CellStep>> ahead;  // last, as its thread uses the others

  [[nodiscard]] std::size_t step_count() const {
    return std::max<std::size_t>(file->source->times().size(), 1);
  }
  [[nodiscard]] std::size_t step_nearest(double time) const {
    const std::vector<double>& times = file->source->times();
    const auto distance = [&](double other) { return std::abs(other - time); };
    return std::ranges::min_element(times, {}, distance) - times.begin();
  }

  /// Collective.
  [[nodiscard]] MeshChecksums checksums_at(std::size_t number) {
    if (const auto known = checksums.find(number); known != checksums.end()) return known->second;
    const std::lock_guard lock(file->reading);
    const MeshChecksums found = checksums_of(session.ranks, *file->source, number);
    return checksums[number] = found;
  }
  [[nodiscard]] std::unique_ptr<CellStep> open_step(std::size_t number, const MeshChecksums& sums,
                                                    const CellStep* earlier) {
    return std::make_unique<CellStep>(session, *file, choice, number, sums, earlier);
  }

  /// Collective. The step that was read ahead, if it is this one. Frees the present one's fields.
  [[nodiscard]] std::unique_ptr<CellStep> take_step(std::size_t number) {
    const Loading loading(session);
    session.report_together("reading " + file->path, 0);
    std::unique_ptr<CellStep> next = ahead.valid() ? ahead.get() : nullptr;
    if (next && next->number() != number) next = nullptr;
    if (now) {
      now->forget_fields();
#ifdef __GLIBC__
      // Or each thread's heap keeps the fields that it once read. A solver's heap is its own.
      if (!session.options.held) malloc_trim(0);
#endif
    }
    const MeshChecksums sums = checksums_at(number);
    if (!next) next = open_step(number, sums, now.get());
    return next;
  }

  /// The present step, once no other thread is using its cells.
  [[nodiscard]] CellStep& present() {
    if (ahead.valid()) {
      const Loading loading(session);
      ahead.wait();
    }
    return *now;
  }

  /// Collective. Calls `use` with each step from `first` up to `end`.
  void visit_steps(std::size_t first, std::size_t end, const std::function<void(CellStep&)>& use) {
    std::unique_ptr<CellStep> other;
    for (std::size_t number = first; number < end; ++number) {
      if (number == present().number()) {
        use(*now);
        continue;
      }
      {
        const Loading loading(session);
        session.report_together("reading all times of " + file->path,
                                static_cast<double>(number) / static_cast<double>(step_count()));
        other = open_step(number, checksums_at(number), other ? other.get() : now.get());
      }
      use(*other);
    }
  }

  /// Collective. Calls `use` with the field's values at the present step or, for a whole series, at
  /// those steps from `first` on that have it.
  void visit_values(std::size_t field, std::size_t first,
                    const std::function<void(CellStep&, const Field&)>& use) {
    const FieldInfo info = now->fields()[field];
    const auto visit = [&](CellStep& step) {
      if (const auto found = step.offer_like(info))
        use(step, step.values({*found}, Device::scalar)->values);
    };
    whole_series ? visit_steps(first, step_count(), visit) : visit(present());
  }

  [[nodiscard]] Topic topic_of(const FieldChoice& of) const {
    return {now->fields()[of.field].name, now->fields()[of.field].association, of.component};
  }

  void forget_summaries() {
    lasting_bounds.reset();
    ranges.remove_if(
        [&](const auto& known) { return !holding || !(known.second.low < known.second.high); });
    if (!holding) histograms.clear(), volumes.clear();
  }
};

CellData::CellData(Session& session, std::shared_ptr<CellFile> file, CellChoice choice)
    : state_(new State{session, std::move(file), std::move(choice)}) {}

CellData::~CellData() = default;

const std::string& CellData::path() const { return state_->file->path; }
const CellHeader& CellData::header() const { return state_->now->header(); }
const CellData::Facts& CellData::facts() const { return state_->facts; }
const std::vector<FieldInfo>& CellData::fields() const { return state_->now->fields(); }

std::optional<std::size_t> CellData::step() const {
  if (state_->file->source->times().empty()) return std::nullopt;
  return state_->now->number();
}

const std::vector<double>& CellData::times() const { return state_->file->source->times(); }
bool CellData::whole_series() const { return state_->whole_series; }

void CellData::visit_step(std::size_t number, const std::function<void(CellStep&)>& use) {
  state_->visit_steps(number, number + 1, use);
}

void CellData::go_to(double time, bool whole_series) {
  State& state = *state_;
  const std::size_t number = state.step_nearest(time);
  const bool moves = !state.now || state.stale || number != state.now->number();
  if (whole_series != state.whole_series || (moves && !whole_series)) state.forget_summaries();
  state.whole_series = whole_series;
  if (!moves) return;

  const double loaded_before = state.session.load_ms;
  std::unique_ptr<CellStep> next = state.take_step(number);
  state.facts = next->place();
  state.mesh_seconds = std::max(state.mesh_seconds, (state.session.load_ms - loaded_before) / 1000);
  state.session.ranks.check_in();
  if (!next->header().caveat.empty() && !std::exchange(state.warned, true))
    state.session.note(next->header().caveat);
  state.now = std::move(next);
  state.stale = false;
  state.survey.reset();
  state.session.announce("reading " + path(), 1);
}

void CellData::read_ahead(double time) {
  State& state = *state_;
  const std::size_t number = state.step_nearest(time);
  if (!state.now || state.stale || number == state.now->number() || state.ahead.valid()) return;
  state.ahead = std::async(
      std::launch::async, [&state, number, checksums = state.checksums_at(number),
                           wanted = state.now->fields_in_use(), threads = thread_count()] {
        std::unique_ptr<CellStep> next;
        try {
          ThreadTeam(threads).run([&] {
            next = state.open_step(number, checksums, state.now.get());
            next->fetch(wanted);
          });
        } catch (const std::exception&) {
          next = nullptr;  // go_to() meets the error again, where all ranks can hear of it
        }
        return next;
      });
}

void CellData::forget_steps() {
  if (state_->ahead.valid()) (void)state_->ahead.get();
  state_->stale = true;
  flow_cache = nullptr;
  state_->checksums.clear();
  state_->forget_summaries();
}

double CellData::mesh_seconds() const { return state_->mesh_seconds; }

std::vector<FieldInfo> CellData::fields_in_use() const { return state_->now->fields_in_use(); }

std::shared_ptr<CellData> CellData::first_pieces(int one_in) const {
  State& state = *state_;
  const auto pieces = std::ranges::count(header().pieces, true, &PieceInfo::counts);
  if (state.choice != CellChoice{} || pieces < std::int64_t{one_in} * state.session.ranks.size())
    return nullptr;
  return std::make_shared<CellData>(state.session, state.file, CellChoice{.one_in = one_in});
}

void CellData::hold() { state_->holding = true; }
void CellData::offer(const std::string& name) { state_->now->offer(name); }
void CellData::forget_fields() { state_->now->forget_fields(); }

std::shared_ptr<const CellMesh> CellData::mesh(Device device) {
  return state_->present().cells().mesh(device);
}

std::shared_ptr<const SiteLattice> CellData::lattice() const { return state_->now->lattice(); }

CellData::Values CellData::values(const FieldChoice& choice, Device device) {
  return state_->present().values(choice, device);
}

CellData::Values CellData::point_values(std::size_t field, Device device) {
  return state_->present().point_values(field, device);
}

CellData::Values CellData::point_gradients(const FieldChoice& choice, Device device) {
  return state_->present().point_gradients(choice, device);
}

Buffer<std::uint8_t> CellData::marked_beyond_seams(const Buffer<std::uint8_t>& marked) {
  const auto host = mesh(Device::scalar);
  return weft::marked_beyond_seams(state_->session.ranks, *host, state_->now->cells().parts(),
                                   marked.span());
}

ValueRange CellData::range(const FieldChoice& choice) {
  State& state = *state_;
  return recall(state.ranges, state.topic_of(choice), [&] {
    ValueRange range;
    state.visit_values(choice.field, 0, [&](CellStep&, const Field& field) {
      range.include(value_range(state.session.ranks, field, choice.component));
    });
    return range;
  });
}

Histogram CellData::histogram(const FieldChoice& choice, const ValueRange& range, int bins) {
  State& state = *state_;
  Topic topic = state.topic_of(choice);
  topic.low = range.low, topic.high = range.high, topic.bins = bins;
  return recall(state.histograms, topic, [&] {
    Histogram counts{range.low, range.high, std::vector<double>(bins)};
    const std::size_t last = state.step_count() - 1;
    state.visit_values(choice.field, last, [&](CellStep& step, const Field& field) {
      Field scalars = scalar_of(field, choice.component);
      // A point that several parts have counts once.
      if (field.info.association == Association::point)
        step.neighbourhood().shared().blank_copies({scalars.as<float>(), scalars.elements()});
      counts = weft::histogram(state.session.ranks, scalars, range, bins);
    });
    return counts;
  });
}

std::vector<double> CellData::volumes(const FieldChoice& choice, const ValueRange& range,
                                      int bins) {
  State& state = *state_;
  Topic topic = state.topic_of(choice);
  topic.low = range.low, topic.high = range.high, topic.bins = bins;
  return recall(state.volumes, topic, [&] {
    std::vector<double> shares(bins);
    const FieldInfo info = fields()[choice.field];
    state.visit_values(choice.field, state.step_count() - 1, [&](CellStep& step, const Field&) {
      const auto mesh = step.cells().mesh(Device::scalar);
      const Values at =
          step.values({*step.offer_like(info), choice.component, true}, Device::scalar);
      shares = volume_by_value(state.session.ranks, *mesh,
                               {at->values.as<float>(), mesh->positions.size()}, range, bins);
    });
    return shares;
  });
}

const BoundarySurvey& CellData::survey() {
  State& state = *state_;
  if (!state.survey)
    state.survey = survey_boundary(state.session.ranks, *mesh(Device::scalar),
                                   header().patches.size(), facts().bounds, facts().cells);
  return *state.survey;
}

std::optional<int> CellData::thin_axis() {
  if (const auto sites = lattice()) return sites->thin_axis();
  const auto host = mesh(Device::scalar);
  const auto boundary = static_cast<double>(host->faces.count() - host->faces.inner_count());
  const double all = state_->session.ranks.reduce(boundary, Communicator::Reduction::sum);
  return all > static_cast<double>(facts().cells) ? survey().thin_axis : std::nullopt;
}

Bounds CellData::lasting_bounds() {
  State& state = *state_;
  if (!state.whole_series) return facts().bounds;
  if (!state.lasting_bounds) {
    Bounds all;
    state.visit_steps(0, state.step_count(),
                      [&](CellStep& step) { all.include(step.place().bounds); });
    state.lasting_bounds = all;
  }
  return *state.lasting_bounds;
}

std::int64_t CellData::count_points() {
  if (lattice()) return facts().cells;
  const RankCells& cells = state_->present().cells();
  const std::lock_guard lock(state_->file->reading);
  return cells.count_points(state_->session.ranks);
}

std::vector<double> CellData::sample(std::size_t field, bool interpolate,
                                     std::span<const Vec3> points) {
  const Session& session = state_->session;
  if (const auto sites = lattice())
    return sample_sites(session.ranks, *sites, values({field}, Device::scalar)->values, interpolate,
                        points);
  const Values source =
      interpolate ? point_values(field, session.device) : values({field}, session.device);
  const Samples samples = sample_cells(session.ranks, session.device, {*mesh(session.device)},
                                       points, std::array{source.get()});
  const float* first = samples.fields[0].as<float>();
  return {first, first + points.size() * fields()[field].components};
}

}  // namespace weft
