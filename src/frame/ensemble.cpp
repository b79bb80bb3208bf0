#include "frame/ensemble.h"

#include <algorithm>
#include <exception>

#include "frame/overlap.h"

namespace weft {
namespace {

/// Of the pictures of a sequence that are drawn at once. Rank 0 holds twice as much.
constexpr std::int64_t most_pixels_at_once = std::int64_t{1} << 27;

std::size_t whole_cache_lines(std::size_t bytes) { return (bytes + 63) / 64 * 64; }

Grain grain_of(const Motif& motif) {
  const auto is_cheap = [](const BuiltLayer& layer) { return layer.empty() || layer.brick; };
  return {motif.viewing.samples.value_or(samples_of(motif.stage, motif.scene)),
          std::ranges::all_of(motif.stage.layers(), is_cheap)};
}

}  // namespace

/// One picture: who draws what of it, and where its arrays lie in the gallery's room.
struct Ensemble::Commission {
  Viewing outline;
  std::vector<Portion> portions;
  std::optional<Motif> motif;  ///< If all groups have prepared it.
  std::size_t picture = 0, nearness = 0, sums = 0, end = 0;
  std::vector<Report> reports;  ///< By portion.
  RankLoad own_load;
  std::vector<RankLoad> loads;

  [[nodiscard]] std::size_t pixels() const {
    return pixels_wanted(outline).empty() ? 0 : outline.size.pixels();
  }
  [[nodiscard]] bool by_samples() const { return portions[0].has_some_samples(); }
  [[nodiscard]] std::size_t sums_of(std::size_t portion) const {
    return sums + portion * pixels() * sizeof(Rgba16);
  }
  void lay_out_from(std::size_t start) {
    picture = start;
    nearness = whole_cache_lines(picture + pixels() * sizeof(Rgba8));
    sums = whole_cache_lines(nearness + (outline.with_nearness ? pixels() * sizeof(float) : 0));
    end = whole_cache_lines(sums_of(by_samples() ? portions.size() : 0));
  }
  [[nodiscard]] Easel easel(std::byte* room, std::size_t portion) const {
    if (!room) return {};
    return {reinterpret_cast<Rgba8*>(room + picture), reinterpret_cast<float*>(room + nearness),
            by_samples() ? reinterpret_cast<Rgba16*>(room + sums_of(portion)) : nullptr,
            portions[portion].first_sample};
  }
};

Ensemble::Ensemble(const Session& session, Artist& artist)
    : session_(session),
      artist_(artist),
      dealer_(decomposition_of(session.options), session.groups, session.options.balance),
      gallery_(session) {}

void Ensemble::draw_in_order(std::size_t first, std::size_t end,
                             const std::function<Viewing(std::size_t)>& outline,
                             const Prepare& prepare, const Deliver& deliver) {
  // One group need not wait between pictures: others draw on while rank 0 finishes one.
  if (session_.groups == 1) return draw_overlapped(session_, artist_, first, end, prepare, deliver);

  std::vector<Viewing> outlines;
  for (; first < end; first += outlines.size()) {
    outlines.clear();
    in_group(session_, [&] {
      std::int64_t pixels = 0;
      while (first + outlines.size() < end && std::ssize(outlines) < dealer_.pictures_at_once() &&
             pixels < most_pixels_at_once)
        pixels += outlines.emplace_back(outline(first + outlines.size())).size.pixels();
    });
    draw(
        outlines, [&](std::size_t number) { return prepare(first + number); },
        [&](std::size_t number, Shot shot) { deliver(first + number, std::move(shot)); });
  }
}

void Ensemble::draw(std::span<const Viewing> outlines, const Prepare& prepare,
                    const Deliver& deliver) {
  Communicator& world = session_.all_ranks();
  std::vector<Commission> commissions;
  in_group(session_, [&] { commissions = commission(outlines, prepare); });
  if (commissions.empty()) return;
  if (session_.groups == 1 && commissions.size() == 1) {
    Shot shot = artist_.draw(prepare(0));
    if (outlines[0].with_loads) world.all_gather(session_.load_book->last, shot.loads);
    return deliver(0, std::move(shot));
  }

  std::byte* const room = gallery_.open(commissions.back().end);
  std::exception_ptr failure;
  std::size_t failed_at = commissions.size();
  for (std::size_t number = 0; number < commissions.size() && !failure; ++number) {
    Commission& commission = commissions[number];
    const std::size_t portion = own_group(session_) - commission.portions[0].group;
    if (portion >= commission.portions.size()) continue;
    try {
      session_.ranks.together_as_group([&] {
        commission.reports[portion] = draw_portion(
            commission, portion, commission.motif ? *commission.motif : prepare(number), room);
      });
      commission.own_load = session_.load_book->last;
    } catch (const Error&) {
      failure = std::current_exception();
      failed_at = number;
      commission.reports[portion].failed = 1;
    }
  }
  share_reports(commissions);

  std::vector<Gallery::Parcel> parcels;
  std::size_t drawn = 0;
  for (; drawn < commissions.size(); ++drawn) {
    Commission& commission = commissions[drawn];
    if (std::ranges::max(commission.reports, {}, &Report::failed).failed > 0) break;
    if (commission.outline.with_loads) world.all_gather(commission.own_load, commission.loads);
    learn(commission);
    list_parcels(commission, parcels);
  }
  dealer_.end_turn();
  gallery_.collect(parcels);
  in_group(session_, [&] {
    for (std::size_t number = 0; number < drawn; ++number)
      deliver(number, finish(commissions[number], room));
  });
  if (drawn == commissions.size()) return;
  if (drawn == failed_at) std::rethrow_exception(failure);
  world.check_in();
}

std::vector<Ensemble::Commission> Ensemble::commission(std::span<const Viewing> outlines,
                                                       const Prepare& prepare) {
  std::vector<Commission> commissions(outlines.size());
  std::vector<Grain> grains;
  for (std::size_t number = 0; dealer_.needs_grain() && number < outlines.size(); ++number)
    grains.push_back(grain_of(commissions[number].motif.emplace(prepare(number))));
  std::vector<std::vector<Portion>> portions = dealer_.deal(outlines, grains);
  for (std::size_t number = 0; number < outlines.size(); ++number) {
    Commission& commission = commissions[number];
    commission.outline = outlines[number];
    commission.portions = std::move(portions[number]);
    commission.reports.resize(commission.portions.size());
    commission.lay_out_from(number == 0 ? 0 : commissions[number - 1].end);
  }
  return commissions;
}

Ensemble::Report Ensemble::draw_portion(const Commission& commission, std::size_t portion,
                                        const Motif& motif, std::byte* room) {
  if (motif.viewing.size != commission.outline.size ||
      pixels_wanted(motif.viewing) != pixels_wanted(commission.outline) ||
      motif.viewing.with_nearness != commission.outline.with_nearness)
    fail_usage("the size and the window of a take must not depend on its camera");
  const TraceSpan span("frame");
  const bool gave_nearness =
      artist_.draw_portion(motif, commission.portions[portion], commission.easel(room, portion));
  return {span.milliseconds() + session_.load_book->last.caller_ms,
          static_cast<double>(gave_nearness && session_.ranks.is_root())};
}

void Ensemble::share_reports(std::span<Commission> commissions) const {
  const TraceSpan span("wait for groups");
  std::vector<double> values;
  for (const Commission& commission : commissions)
    for (const auto& [ms, gave_nearness, failed] : commission.reports)
      values.insert(values.end(), {ms, gave_nearness, failed});
  session_.all_ranks().reduce(values, Communicator::Reduction::max);
  const double* next = values.data();
  for (Commission& commission : commissions)
    for (Report& report : commission.reports) report = {next[0], next[1], next[2]}, next += 3;
}

void Ensemble::learn(const Commission& commission) {
  std::vector<double> times(commission.reports.size());
  std::ranges::transform(commission.reports, times.begin(), &Report::ms);
  dealer_.learn(commission.outline, commission.portions, times);
}

void Ensemble::list_parcels(const Commission& commission,
                            std::vector<Gallery::Parcel>& parcels) const {
  const std::size_t width = commission.outline.size.width;
  for (std::size_t number = 0; number < commission.portions.size(); ++number) {
    const Portion& portion = commission.portions[number];
    const int leader = grouping_of(session_).leader_of(portion.group);
    const auto add = [&](std::size_t array, std::size_t pixel_bytes) {
      for (const Rect& window : portion.windows)
        if (!window.empty())
          parcels.push_back({leader, array + (window.top * width + window.left) * pixel_bytes,
                             window.width() * pixel_bytes, width * pixel_bytes,
                             static_cast<std::size_t>(window.height())});
    };
    if (commission.by_samples())
      add(commission.sums_of(number), sizeof(Rgba16));
    else
      add(commission.picture, sizeof(Rgba8));
    if (commission.reports[number].gave_nearness > 0) add(commission.nearness, sizeof(float));
  }
}

Shot Ensemble::finish(const Commission& commission, std::byte* room) const {
  Shot shot{.loads = commission.loads};
  if (!session_.all_ranks().is_root()) return shot;
  const Viewing& outline = commission.outline;
  const Easel easel = commission.easel(room, 0);
  if (commission.by_samples()) {
    average_samples(session_.device, easel, outline.size, pixels_wanted(outline),
                    static_cast<int>(commission.portions.size()),
                    commission.portions.back().end_sample);
    annotate(*commission.motif, commission.portions[0].windows, easel.picture);
  }
  shot.picture = {outline.size.width, outline.size.height, {easel.picture, commission.pixels()}};
  if (outline.with_nearness) shot.nearness = {easel.nearness, commission.pixels()};
  return shot;
}

}  // namespace weft
