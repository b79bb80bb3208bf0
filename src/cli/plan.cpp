#include "cli/plan.h"

#include <algorithm>
#include <cmath>

#include "cli/flag_values.h"
#include "cli/job.h"
#include "cli/reports.h"
#include "core/error.h"

namespace weft::cli {
namespace {

/// Of three indices, and half a vertex with its normal.
constexpr double bytes_a_triangle = 24;

template <auto member, int divisor>
void set_delay(Request& request, std::string_view text) {
  const double delay = parse_number(text);
  if (delay < 0) fail("a delay is 0 or more");
  request.plan.machine.rates.*member = delay / divisor;
}

template <auto member>
void set_gigabytes_a_second(Request& request, std::string_view text) {
  request.plan.machine.rates.*member = 1e9 * parse_positive(text);
}

template <auto member>
void set_share(Request& request, std::string_view text) {
  const double share = parse_number(text);
  if (share < 0 || share > 1) fail("expected a number from 0 to 1");
  request.plan.*member = share;
}

template <auto member>
void set_amount(Request& request, std::string_view text) {
  request.plan.*member = parse_positive(text);
}

constexpr Flag for_plans[]{
    {"--ranks", "N", "Predict for so many, up to 1048576",
     [](Request& r, std::string_view t) { r.plan.ranks = parse_count(t, plan::most_ranks); }},
    {"--fps", "N", "Find the fewest ranks that draw so many frames a second",
     set_amount<&PlanRequest::frames_per_second>},
    {"--engine", "NAME", "auto (default), simgrid or latency-bandwidth",
     [](Request& r, std::string_view t) {
       r.plan.engine =
           static_cast<plan::Engine>(parse_choice(t, {engine_names.begin(), engine_names.end()}));
     }},
    {"--frames", "N", "Frames of the input to time here (default 5)",
     [](Request& r, std::string_view t) { r.frames = parse_count(t, 1'000'000); }},
    {"--json", "", "Print the result as JSON",
     [](Request& r, std::string_view) { r.json = true; }}};

constexpr Flag for_machines[]{
    {"--network", "NAME",
     "fat-tree (default), torus, dragonfly, or free: compositing takes no time",
     [](Request& r, std::string_view t) {
       r.plan.machine.network = static_cast<plan::Network>(
           parse_choice(t, {network_names.begin(), network_names.end()}));
     }},
    {"--bandwidth", "GB/S", "Of each link, each way (default 12.5)",
     set_gigabytes_a_second<&Rates::bandwidth>},
    {"--latency", "MICROSECONDS", "From node to node (default 2)",
     set_delay<&Rates::latency, 1'000'000>},
    {"--overhead", "MICROSECONDS", "That a message takes from a rank (default 1)",
     set_delay<&Rates::overhead, 1'000'000>},
    {"--copying", "GB/S", "A rank's speed into messages and out of them (default 6)",
     set_gigabytes_a_second<&Rates::copying>},
    {"--blending", "GB/S", "Its speed in merging pixels (default 20)",
     set_gigabytes_a_second<&Rates::blending>},
    {"--memory", "GB", "Of a rank or its GPU (default: as here with an input, else no limit)",
     [](Request& r, std::string_view t) { r.plan.memory = 1e9 * parse_positive(t); }}};

constexpr Flag for_work[]{
    {"--scale-data", "FACTOR", "The real data is so many times the input",
     set_amount<&PlanRequest::data_scale>},
    {"--triangles", "N", "In place of an input: so many, of 24 bytes each",
     set_amount<&PlanRequest::triangles>},
    {"--fast", "NANOSECONDS", "For a triangle that fits in memory (default 7)",
     set_amount<&PlanRequest::fast_ns>},
    {"--slow", "NANOSECONDS", "For one that does not (default 40); any data slows down alike",
     set_amount<&PlanRequest::slow_ns>},
    {"--drawn", "SHARE", "Of the picture's pixels (default: the input's, or 1)",
     set_share<&PlanRequest::drawn>},
    {"--spread", "POWER", "0: every rank draws on all of those (default); with an input, 2/3",
     set_share<&PlanRequest::spread>}};

plan::Measured work_of(Communicator& ranks, const Request& request, Console& console) {
  if (!request.has_input) {
    const double triangles = request.plan.triangles.value_or(0);
    return {{.fast_ms = 1e-6 * request.plan.fast_ns * triangles},
            bytes_a_triangle * triangles,
            0,
            {{request.scene.size[0], request.scene.size[1]}}};
  }
  if (!request.quiet) console.begin("measuring");
  const int frames = request.frames.value_or(5);
  return plan::measure(ranks, request.scene, options_of(request, console, frames + 1), frames);
}

void check_question(const Request& request) {
  const PlanRequest& asked = request.plan;
  if (request.has_input && asked.triangles) fail_usage("--triangles stands in for an input");
  if (asked.frames_per_second && !request.has_input && !asked.triangles)
    fail_usage("--fps needs something to draw: an input, or --triangles");
  if (asked.ranks.has_value() == asked.frames_per_second.has_value())
    fail_usage(
        "give either --ranks or --fps\n  As in weft plan --ranks 1024, or view.json --fps 30.");
  if (request.options.decomposition != "auto" || request.options.groups > 0)
    fail_usage("plan chooses the decomposition and its groups");
}

}  // namespace

constexpr Section plan_flags{"Planning", for_plans};
constexpr Section machine_flags{"The machine", for_machines};
constexpr Section work_flags{"The work", for_work};

void make_plan(Communicator& ranks, const Request& request, Console& console) {
  check_question(request);
  const PlanRequest& asked = request.plan;
  plan::Measured work = work_of(ranks, request, console);
  if (!ranks.is_root()) return;

  plan::Machine machine = asked.machine;
  machine.ranks_per_node = std::max(request.options.ranks_per_node, 1);
  PlanResult result{asked.ranks.value_or(1),
                    {work.images.size, asked.drawn.value_or(work.images.drawn),
                     asked.spread.value_or(work.images.spread)}};
  if (request.has_input || asked.triangles) {
    const double memory = asked.memory.value_or(work.free_bytes);
    const plan::Drawing& drawing = result.drawing.emplace(plan::Drawing{
        std::pow(asked.data_scale, work.growth) * work.drawing.fast_ms, work.drawing.fixed_ms,
        memory > 0 ? asked.data_scale * work.bytes / memory : 0, asked.slow_ns / asked.fast_ns});
    result.frame = asked.ranks
                       ? plan::best_on(*asked.ranks, drawing, result.images, work.samples, machine)
                       : plan::recommended(1000 / *asked.frames_per_second, drawing, result.images,
                                           work.samples, machine);
    result.ranks = result.frame.ranks;
  }
  if (!request.quiet) console.begin("simulating");
  result.compositing = plan::compositing(result.ranks, request.options.compositor, result.images,
                                         machine, asked.engine);
  console.print(plan_report(result, request));
}

}  // namespace weft::cli
