#include "cli/reports.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "weft/encodings.h"
#include "weft/text.h"

namespace weft::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string text_of(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string split_text(const std::string& decomposition, int groups) {
  return groups > 1 ? fmt::format("{}, in {} groups", decomposition, groups) : decomposition;
}

std::string row(std::string_view label, std::string_view value) {
  return fmt::format("{:<13}{}\n", label, printable(value));
}

std::string span_of(double low, double high) { return fmt::format("{:.8g} to {:.8g}", low, high); }

std::string field_rows(const std::vector<FieldDescription>& fields) {
  std::size_t widest = 0;
  for (const FieldDescription& field : fields)
    widest = std::max(widest, decode_utf8(printable(field.name)).size());
  std::string text;
  for (const FieldDescription& field : fields) {
    const bool is_vector = field.components > 1;
    const std::string type = field.type + (is_vector ? fmt::format(" x {}", field.components) : "");
    const std::string range = field.range ? (is_vector ? "magnitude " : "") +
                                                span_of((*field.range)[0], (*field.range)[1])
                                          : "no finite values";
    text += row(text.empty() ? "fields" : "",
                fmt::format("{:<{}}  {:<5}  {:<11}  {}", printable(field.name), widest,
                            field.association, type, range));
  }
  return fields.empty() ? row("fields", "none") : text;
}

std::string text_of(const Described& input) {
  const Description& data = input.description;
  std::string text = row("data", input.path) + row("format", data.format);
  if (data.grid)
    text += row("dimensions", fmt::format("{}", fmt::join(data.grid->dimensions, " x "))) +
            row("spacing", fmt::format("{:.8g}", fmt::join(data.grid->spacing, ", "))) +
            row("origin", fmt::format("{:.8g}", fmt::join(data.grid->origin, ", ")));
  text += row("cells", std::to_string(data.cells)) + row("points", std::to_string(data.points));
  for (int axis = 0; axis < 3; ++axis)
    text += row(axis == 0 ? "bounds" : "",
                fmt::format("{}  {}", "xyz"[axis],
                            span_of(data.bounds[2 * axis], data.bounds[2 * axis + 1])));
  if (data.times.size() > 12)
    text += row("times", fmt::format("{} from {}", data.times.size(),
                                     span_of(data.times.front(), data.times.back())));
  else if (!data.times.empty())
    text += row("times", fmt::format("{:.8g}", fmt::join(data.times, ", ")));
  text += field_rows(data.fields);
  for (std::size_t i = 0; i < data.patches.size(); ++i)
    text += row(i == 0 ? "patches" : "", data.patches[i]);
  for (std::size_t i = 0; i < data.zones.size(); ++i)
    text += row(i == 0 ? "zones" : "", data.zones[i]);
  return text;
}

std::vector<double> imbalances_of(const Timings& timings) {
  std::vector<double> imbalances;
  for (const std::vector<RankLoad>& frame : timings.loads) imbalances.push_back(imbalance(frame));
  return imbalances;
}

std::int64_t migrations_of(const Timings& timings) {
  return std::ranges::count_if(timings.loads, [](const std::vector<RankLoad>& frame) {
    return std::ranges::any_of(frame, [](const RankLoad& load) { return load.migrate_ms > 0; });
  });
}

/// Of the last frame.
Json loads_of(const Timings& timings) {
  Json loads = Json::array();
  for (const RankLoad& load : timings.loads.back())
    loads.push_back({{"render_ms", load.render_ms},
                     {"composite_ms", load.composite_ms},
                     {"triangles", load.triangles}});
  return loads;
}

std::string balance_of(const Timings& timings) {
  const std::vector<double> imbalances = imbalances_of(timings);
  return fmt::format("slowest rank {:.2f} times the mean at first, {:.2f} at last; {} migrations",
                     imbalances.front(), imbalances.back(), migrations_of(timings));
}

}  // namespace

std::string info_report(const std::vector<Described>& inputs, bool json) {
  Json list = Json::array();
  std::string text;
  for (const Described& input : inputs) {
    if (json)
      list.push_back(Json::parse(description_to_json(input.path, input.description)));
    else
      text += (text.empty() ? "" : "\n") + text_of(input);
  }
  return json ? text_of(list.size() == 1 ? list[0] : list) : text;
}

std::string bench_report(const Timings& timings, const Request& request, int frames, int ranks) {
  if (request.json)
    return text_of(Json{{"load_ms", timings.load_ms},
                        {"extract_ms", timings.extract_ms},
                        {"first_frame_ms", timings.first_frame_ms},
                        {"frame_ms", timings.frame_ms},
                        {"frames_per_second", timings.frames_per_second},
                        {"triangles", timings.triangles},
                        {"particles", timings.particles},
                        {"frames", frames},
                        {"size", request.scene.size},
                        {"ranks", ranks},
                        {"decomposition", timings.decomposition},
                        {"groups", timings.groups},
                        {"threads", timings.threads},
                        {"device", timings.device},
                        {"imbalance", imbalances_of(timings)},
                        {"migrations", migrations_of(timings)},
                        {"loads", loads_of(timings)},
                        {"gpu_bytes", timings.gpu_bytes},
                        {"streamed_bytes", timings.streamed_bytes}});
  const auto ms = [](double value) { return fmt::format("{:.2f} ms", value); };
  return row("size", fmt::format("{}", fmt::join(request.scene.size, "x"))) +
         row("device", timings.device) + row("ranks", std::to_string(ranks)) +
         row("split", split_text(timings.decomposition, timings.groups)) +
         row("threads", fmt::format("{} a rank", timings.threads)) +
         row("triangles", std::to_string(timings.triangles)) +
         (timings.particles > 0 ? row("particles", std::to_string(timings.particles)) : "") +
         (timings.streamed_bytes > 0
              ? row("streamed",
                    fmt::format("{:.1f} MiB a frame",
                                static_cast<double>(timings.streamed_bytes) / (1 << 20)))
              : "") +
         row("load", ms(timings.load_ms)) + row("extract", ms(timings.extract_ms)) +
         row("first frame", ms(timings.first_frame_ms)) +
         row("frame", fmt::format("{} (median of {})", ms(timings.frame_ms), frames)) +
         (ranks > 1 ? row("balance", balance_of(timings)) : "") +
         row("rate", fmt::format("{:.1f} frames a second", timings.frames_per_second));
}

std::string plan_report(const PlanResult& result, const Request& request) {
  const auto& [ranks, images, merging, drawing, frame] = result;
  const std::string_view network = network_names[static_cast<int>(request.plan.machine.network)];
  const std::string_view engine = engine_names[static_cast<int>(merging.engine)];
  const double frames_per_second = 1000 / frame.frame_ms();
  const std::optional<double> target = request.plan.frames_per_second;
  const bool falls_short = target && frames_per_second < *target;
  const double gain = drawing ? drawing->ms_on(1) / frame.frame_ms() : 0;
  if (request.json) {
    Json object{{"ranks", ranks},
                {"size", request.scene.size},
                {"drawn", images.drawn},
                {"compositor", merging.schedule},
                {"rounds", merging.rounds},
                {"messages", merging.messages},
                {"bytes", merging.bytes},
                {"counted", merging.counted},
                {"predicted_ms", merging.ms()},
                {"exchange_ms", merging.exchange_ms},
                {"gather_ms", merging.gather_ms},
                {"network", network},
                {"engine", engine}};
    if (drawing)
      object["frame"] = {
          {"decomposition", frame.decomposition},   {"groups", frame.groups},
          {"render_ms", frame.render_ms},           {"composite_ms", frame.composite_ms},
          {"frames_per_second", frames_per_second}, {"gain", gain},
          {"peak_gain", drawing->peak_gain(ranks)}};
    if (target) object["frame"]["reaches_target"] = !falls_short;
    return text_of(object);
  }

  std::string text =
      row("ranks", falls_short ? fmt::format("{}, the fastest; none reach {} frames a second",
                                             ranks, *target)
                               : std::to_string(ranks)) +
      row("size",
          fmt::format("{}, {:.0f}% drawn", fmt::join(request.scene.size, "x"), 100 * images.drawn));
  if (drawing)
    text +=
        row("split", split_text(frame.decomposition, frame.groups)) +
        row("frame", fmt::format("{:.2f} ms: {:.2f} to draw, {:.2f} to composite", frame.frame_ms(),
                                 frame.render_ms, frame.composite_ms)) +
        row("rate", fmt::format("{:.1f} frames a second", frames_per_second)) +
        row("gain", fmt::format("{:.1f} times one rank; at most {:.1f}, where the data just fits",
                                gain, drawing->peak_gain(ranks))) +
        "\nOne picture, sort-last:\n";
  const std::string engine_text = network == "free" ? "taking compositing as free"
                                  : merging.engine == plan::Engine::simgrid
                                      ? fmt::format("SimGrid, on a {} network", network)
                                      : "the latency-bandwidth model, which sees no shared links";
  const char* about = merging.counted ? "" : "about ";
  return text + row("compositor", merging.schedule) +
         row("rounds", std::to_string(merging.rounds)) +
         row("messages", fmt::format("{}{}", about, merging.messages)) +
         row("bytes", fmt::format("{}{}", about, merging.bytes)) +
         row("predicted", fmt::format("{:.3f} ms, of which {:.3f} are the final gather",
                                      merging.ms(), merging.gather_ms)) +
         row("by", engine_text) +
         (merging.why_not_simgrid.empty() ? "" : row("because", merging.why_not_simgrid));
}

}  // namespace weft::cli
