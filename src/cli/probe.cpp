#include "cli/probe.h"

#include <algorithm>
#include <cmath>

#include "cli/job.h"
#include "core/error.h"
#include "weft/output_file.h"
#include "weft/text.h"

namespace weft::cli {
namespace {

/// A spreadsheet would run a name such as =A1 as a formula, so that gets an apostrophe.
std::string text_cell(const std::string& name) {
  std::string text = printable(name);
  if (text.find_first_of("=+-@") == 0) text.insert(text.begin(), '\'');
  if (text.find_first_of(",;\" ") == text.npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string number_cell(double value) {
  if (std::isnan(value)) return "";
  // A single-precision value is given as its file would: 0.1, not 0.100000001490116.
  const bool is_single = value != std::trunc(value) && value == static_cast<float>(value);
  return is_single ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{:.15g}", value);
}

std::string column_of(const ProbedField& field, int component) {
  if (field.components == 1) return field.name;
  if (field.components <= 3) return fmt::format("{}_{}", field.name, "xyz"[component]);
  return fmt::format("{}_{}", field.name, component);
}

/// The places to look at, in the order of the rows.
struct Places {
  std::vector<Triple> points;
  std::vector<double> distances;  ///< From the start of each point's line; empty without lines.
};

Places places_of(const Request& request) {
  Places places;
  for (const auto& [from, end] : request.lines) {
    const Triple to = end.value_or(from);
    const int samples = end ? request.line_samples : 1;
    for (int i = 0; i < samples; ++i) {
      const double along = end ? static_cast<double>(i) / (samples - 1) : 0;
      places.points.push_back({std::lerp(from[0], to[0], along), std::lerp(from[1], to[1], along),
                               std::lerp(from[2], to[2], along)});
      places.distances.push_back(along *
                                 std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]));
    }
  }
  if (places.points.size() == request.lines.size()) places.distances.clear();
  return places;
}

std::string heading(const Places& places, const ProbeResult& columns) {
  std::string text = fmt::format("{}x,y,z{}", columns.time ? "time," : "",
                                 places.distances.empty() ? "" : ",distance");
  for (const ProbedField& field : columns.fields)
    for (int component = 0; component < field.components; ++component)
      text += ',' + text_cell(column_of(field, component));
  return text + '\n';
}

std::string rows(const Places& places, const ProbeResult& columns, const ProbeResult& result) {
  std::string text;
  for (std::size_t row = 0; row < places.points.size(); ++row) {
    if (result.time) text += fmt::format("{},", *result.time);
    const auto [x, y, z] = places.points[row];
    text += fmt::format("{:.15g},{:.15g},{:.15g}", x, y, z);
    if (!places.distances.empty()) text += fmt::format(",{:.15g}", places.distances[row]);
    for (std::size_t i = 0; i < columns.fields.size(); ++i) {
      const ProbedField& field = result.fields[i];
      const int width = columns.fields[i].components;
      for (int column = 0; column < width; ++column) {
        text += ',';
        if (field.components == width) text += number_cell(field.values[row * width + column]);
      }
    }
    text += '\n';
  }
  return text;
}

std::size_t count_without_values(const Places& places, const ProbeResult& result) {
  std::size_t count = 0;
  for (std::size_t row = 0; row < places.points.size(); ++row)
    count += std::ranges::all_of(result.fields, [&](const ProbedField& field) {
      return std::isnan(field.values[row * field.components]);
    });
  return count;
}

void check(const Request& request) {
  if (request.lines.empty())
    fail_usage("no place was given\n  Name one, as in --point 0,0,0 or --line 0,0,0:1,0,0.");
  const std::vector<DataSpec> inputs = data_of(request.scene);
  if (inputs.size() != 1) fail_usage("probe takes one input, not {}", inputs.size());
  if (!request.output.empty() && !lower_case(request.output).ends_with(".csv"))
    fail_usage("cannot write {}: a table's name must end in .csv", request.output);
}

}  // namespace

void probe(Communicator& ranks, const Request& request, Console& console) {
  check(request);
  const bool to_file = !request.output.empty();
  Job job(ranks, request, console, std::vector(to_file ? 1 : 0, request.output), 0);
  std::optional<OutputFile> file;
  if (to_file && ranks.is_root()) file.emplace(request.output);
  const auto write = [&](const std::string& text) {
    file ? file->write(text) : console.print(text);
  };

  const Places places = places_of(request);
  Probe probe = request.probe;
  probe.points = places.points;
  Scene scene{data_of(request.scene)[0], request.scene.time};
  const bool all_times = scene.time.kind == TimeChoice::Kind::all;

  // The last step decides the columns, as a solver's first often lacks some fields.
  job.begin("probing");
  const ProbeResult last = job->probe(all_times ? Scene{scene.data} : scene, probe);
  if (last.fields.empty()) fail("{} has no fields", scene.data.path);
  write(heading(places, last));
  probe.fields.clear();
  for (const ProbedField& field : last.fields) probe.fields.push_back(field.name);
  const std::size_t steps = all_times ? job->times(scene).size() : 1;
  for (std::size_t step = 0; step + 1 < steps; ++step) {
    job.begin(fmt::format("probing step {} of {}", step + 1, steps));
    const ProbeResult result = job->probe(scene, probe, step);
    if (ranks.is_root()) write(rows(places, last, result));
  }
  if (ranks.is_root()) write(rows(places, last, last));

  if (const std::size_t count = count_without_values(places, last); count > 0)
    job.note(fmt::format("the data has no values at {} of {} points", count, places.points.size()));
  if (file) file->commit();
  job.finish();
  if (to_file) console.print(printable(request.output) + "\n");
}

}  // namespace weft::cli
