#include "composite/announcement.h"

#include <algorithm>

#include "composite/digest.h"
#include "composite/schedule.h"

namespace weft::composite {
namespace {

using Value = std::uint64_t;
using Options = CompositorOptions;

struct Term {
  const char* name;
  Value (*of)(const Options&, const Request&);
  std::string (*show)(Value) = nullptr;  ///< A digest cannot be shown.
};

std::string as_number(Value value) { return std::to_string(static_cast<std::int64_t>(value)); }
std::string as_switch(Value value) { return value != 0 ? "on" : "off"; }
std::string as_size(Value value) { return fmt::format("{}x{}", value >> 32, value & 0xffffffff); }
std::string as_schedule(Value value) { return compositor_names()[value]; }
std::string as_operator(Value value) {
  return std::array{"nearest", "over", "maximum", "deep", "custom"}[value];
}
std::string as_format(Value value) {
  return std::array{"rgba8", "rgba16", "rgba32f", "float32"}[value];
}
std::string as_progress(Value value) { return std::array{"calls", "steps", "thread"}[value]; }

template <auto member>
Value option(const Options& options, const Request& /*request*/) {
  return static_cast<Value>(options.*member);
}
template <auto member>
Value of_frame(const Options& /*options*/, const Request& request) {
  return static_cast<Value>(request.frame.*member);
}
template <auto member>
Value digest_of(const Options& /*options*/, const Request& request) {
  return digest(request.*member);
}
Value schedule_of(const Options& options, const Request& /*request*/) {
  const Algorithm* named = algorithm_named(options.schedule);
  return named ? named - algorithms().data() + 1 : 0;
}
Value order_of(const Options& /*options*/, const Request& request) {
  return request.order.digest();
}
Value size_of(const Options& /*options*/, const Request& request) {
  return static_cast<Value>(request.frame.size.width) << 32 | request.frame.size.height;
}

constexpr std::array<Term, std::tuple_size_v<decltype(Summary::terms)>> all_terms{{
    {"the schedule", schedule_of, as_schedule},
    {"the ranks a node", option<&Options::ranks_per_node>, as_number},
    {"skipping unchanged tiles", option<&Options::skip_unchanged>, as_switch},
    {"interlacing", option<&Options::interlace>, as_switch},
    {"what makes progress", option<&Options::progress>, as_progress},
    {"the frames at once", option<&Options::frames_at_once>, as_number},
    {"the fragment budget", option<&Options::fragment_budget>, as_number},
    {"the listed ranks", option<&Options::listed_ranks>, as_number},
    {"the image size", size_of, as_size},
    {"the operator", of_frame<&Frame::merge>, as_operator},
    {"the pixel format", of_frame<&Frame::format>, as_format},
    {"keeping depths", of_frame<&Frame::keep_depth>, as_switch},
    {"the custom operator's empty pixel", digest_of<&Request::blank_block>},
    {"the order from front to back", order_of},
    {"where the result goes", digest_of<&Request::tiles>},
}};

void object(Summary& summary, std::string_view text, bool wrong_usage) {
  text.copy(summary.objection.data(), summary.objection.size() - 1);
  summary.wrong_usage = wrong_usage;
}

void compare(Summary& ours, const Summary& theirs) {
  const auto [mine, other] = std::ranges::mismatch(ours.terms, theirs.terms);
  if (mine == ours.terms.end()) return;
  const Term& term = all_terms[mine - ours.terms.begin()];
  const int first = ours.lowest_rank;
  const int second = theirs.lowest_rank;
  object(ours,
         term.show ? fmt::format("ranks disagree on {}: rank {} has {}, rank {} has {}", term.name,
                                 first, term.show(*mine), second, term.show(*other))
                   : fmt::format("ranks {} and {} disagree on {}", first, second, term.name),
         false);
}

}  // namespace

Summary Summary::of(const Options& options, const Request& request, int rank, int ranks) {
  Summary summary{.lowest_rank = rank};
  if (const auto& refusal = request.refusal)
    object(summary, (ranks > 1 ? fmt::format("rank {}: ", rank) : "") + refusal->message,
           refusal->usage);
  else
    std::ranges::transform(all_terms, summary.terms.begin(),
                           [&](const Term& term) { return term.of(options, request); });
  return summary;
}

void Summary::combine(std::span<std::byte> lower, std::span<const std::byte> higher) {
  auto& ours = *reinterpret_cast<Summary*>(lower.data());
  const auto& theirs = *reinterpret_cast<const Summary*>(higher.data());
  if (ours.objects()) return;
  if (theirs.objects()) return object(ours, theirs.objection.data(), theirs.wrong_usage);
  compare(ours, theirs);
  ours.most_threads = std::max(ours.most_threads, theirs.most_threads);
  ours.drawn = ours.drawn.joined(theirs.drawn);
  ours.any_gpu |= theirs.any_gpu;
  ours.wants_probe |= theirs.wants_probe;
  if (theirs.result.available()) ours.result = theirs.result;
}

}  // namespace weft::composite
