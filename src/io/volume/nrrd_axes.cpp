#include "io/volume/nrrd_axes.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/names.h"

namespace weft {
namespace {

constexpr std::size_t most_axes = 16;
constexpr std::int64_t most_unlabelled_components = 4;

/// Three coordinates of space, and time.
using Coordinates = std::array<double, 4>;

struct Axis {
  std::int64_t size = 1;
  std::string kind;  // empty if unknown
  std::optional<Coordinates> direction;
  double spacing = 1;
  double first = 0;
  bool measured = false;  // has a direction or a spacing

  [[nodiscard]] bool may_be_space() const {
    return kind.empty() || kind == "domain" || kind == "space";
  }
};

std::size_t most_coordinates(const HeaderFields& fields) {
  const std::string space = fields.has("space") ? lower_case(fields.text("space")) : "time";
  const bool has_time =
      space.ends_with("time") || space == "rast" || space == "last" || space == "lpst";
  return std::clamp<std::int64_t>(fields.integer_or("space dimension", has_time ? 4 : 3), 1, 4);
}

/// Parses "(1,0,0) none (0, 1, 0)".
std::vector<std::optional<Coordinates>> vectors_of(const HeaderFields& fields,
                                                   std::string_view name, std::size_t count) {
  const std::string lower = lower_case(fields.text(name));
  const auto reject = [&] {
    fields.reject(name, count == 1 ? "a vector such as (0,0,0)"
                                   : fmt::format("{} vectors such as (1,0,0), or 'none'", count));
  };
  std::vector<std::optional<Coordinates>> vectors;
  for (std::string_view text = lower; !text.empty(); text = trimmed(text)) {
    if (text.starts_with("none")) {
      vectors.emplace_back();
      text.remove_prefix(4);
      continue;
    }
    const std::size_t end = text.find(')');
    if (!text.starts_with('(') || end == std::string_view::npos) reject();
    const auto words = words_of(text.substr(1, end - 1), ", \t");
    Coordinates vector{};
    if (words.empty()) reject();
    if (const std::size_t most = most_coordinates(fields); words.size() > most)
      fields.reject(name,
                    fmt::format("of {} coordinates, with decimal points and not commas", most));
    for (std::size_t index = 0; index < words.size(); ++index) {
      const auto number = number_in<double>(words[index]);
      if (!number) reject();
      vector[index] = number.value_or(0);
    }
    vectors.emplace_back(vector);
    if (std::ranges::all_of(words, [](auto word) { return word == "nan"; })) vectors.back().reset();
    text.remove_prefix(end + 1);
  }
  if (vectors.size() != count) reject();
  return vectors;
}

std::vector<std::string> words_an_axis(const HeaderFields& fields, std::string_view name,
                                       std::size_t count) {
  if (!fields.has(name)) return std::vector<std::string>(count);
  std::vector<std::string> words;
  for (const std::string_view word : words_of(fields.text(name)))
    words.push_back(word == "???" || word == "none" ? "" : lower_case(word));
  if (words.size() != count) fields.reject(name, fmt::format("{} words", count));
  return words;
}

std::vector<double> numbers_an_axis(const HeaderFields& fields, std::string_view name,
                                    std::size_t count) {
  return fields.has(name) ? fields.numbers(name, count) : std::vector(count, std::nan(""));
}

std::vector<Axis> described_axes(const HeaderFields& fields) {
  const std::size_t count = fields.sizes("dimension", 1)[0];
  if (count > most_axes) fields.reject("dimension", fmt::format("at most {}", most_axes));
  const auto sizes = fields.sizes("sizes", count);
  const auto kinds = words_an_axis(fields, "kinds", count);
  const auto centers =
      words_an_axis(fields, fields.has("centers") ? "centers" : "centerings", count);
  const auto spacings = numbers_an_axis(fields, "spacings", count);
  const auto mins = numbers_an_axis(fields, "axis mins", count);
  const auto maxs = numbers_an_axis(fields, "axis maxs", count);
  const auto directions = fields.has("space directions")
                              ? vectors_of(fields, "space directions", count)
                              : std::vector<std::optional<Coordinates>>(count);
  std::vector<Axis> axes;
  for (std::size_t index = 0; index < count; ++index) {
    Axis& axis = axes.emplace_back(Axis{sizes[index], kinds[index], directions[index]});
    // Unless samples are nodes, an axis runs from the edge of the first to the edge of the last.
    const bool nodes = centers[index] == "node";
    const auto steps = static_cast<double>(std::max<std::int64_t>(axis.size - (nodes ? 1 : 0), 1));
    const double spacing =
        std::isnan(spacings[index]) ? (maxs[index] - mins[index]) / steps : spacings[index];
    axis.measured = axis.direction || !std::isnan(spacing);
    if (!std::isnan(spacing)) axis.spacing = spacing;
    if (!std::isnan(mins[index])) axis.first = mins[index] + (nodes ? 0 : axis.spacing / 2);
  }
  return axes;
}

/// Which axes are x, y and z.
std::vector<bool> spatial_axes(const std::vector<Axis>& axes) {
  const bool directed =
      std::ranges::any_of(axes, [](const Axis& axis) { return axis.direction.has_value(); });
  std::vector<bool> spatial;
  spatial.reserve(axes.size());
  for (const Axis& axis : axes)
    spatial.push_back(directed ? axis.direction && axis.kind != "time" : axis.may_be_space());
  const auto drop_if = [&](auto unlikely) {
    for (std::size_t index = axes.size(); index-- > 0;)
      if (std::count(spatial.begin(), spatial.end(), true) > 3 && unlikely(axes[index], index))
        spatial[index] = false;
  };
  // Of more than three candidates, the least likely go first.
  const bool any_measured = std::ranges::any_of(axes, &Axis::measured);
  drop_if([&](const Axis& axis, std::size_t) { return any_measured && !axis.measured; });
  drop_if([&](const Axis& axis, std::size_t index) {
    return index == 0 && !directed && axis.kind.empty() && axis.size <= most_unlabelled_components;
  });
  drop_if([](const Axis&, std::size_t) { return true; });
  return spatial;
}

ArrayAxis::Role role_beside_space(const Axis& axis, bool first) {
  if (axis.kind == "time") return ArrayAxis::time;
  if (!axis.may_be_space() && axis.kind != "list") return ArrayAxis::component;
  return first && axis.size <= most_unlabelled_components ? ArrayAxis::component : ArrayAxis::time;
}

}  // namespace

NrrdAxes nrrd_axes(const HeaderFields& fields) {
  const std::vector<Axis> axes = described_axes(fields);
  const std::vector<bool> spatial = spatial_axes(axes);
  Coordinates origin{};
  if (fields.has("space origin"))
    origin = vectors_of(fields, "space origin", 1)[0].value_or(origin);
  NrrdAxes result{{}, {"NRRD"}};
  Affine& to_world = result.meaning.to_world;
  int placed = 0;
  for (std::size_t index = 0; index < axes.size(); ++index) {
    const Axis& axis = axes[index];
    if (spatial[index]) {
      const auto& along = axis.direction;
      to_world.axes[placed] = along ? Vec3{(*along)[0], (*along)[1], (*along)[2]}
                                    : to_world.axes[placed] * axis.spacing;
      to_world.origin[placed] = axis.first;
      result.axes.push_back({static_cast<ArrayAxis::Role>(placed++), axis.size});
    } else if (axis.size > 1) {
      const ArrayAxis::Role role = role_beside_space(axis, index == 0);
      if (std::ranges::count(result.axes, role, &ArrayAxis::role) > 0)
        fail("{} has more axes than space, time and one of components", fields.path());
      result.axes.push_back({role, axis.size});
      if (role != ArrayAxis::time) continue;
      result.meaning.time_step = axis.direction ? (*axis.direction)[3] : axis.spacing;
      result.meaning.first_time = axis.direction ? origin[3] : axis.first;
    }
  }
  if (placed == 0) fail("{}: none of its axes is one of space", fields.path());
  for (; placed < 3; ++placed) to_world.axes[placed] = {0, 0, 0};  // open_source() completes them
  if (fields.has("space origin")) to_world.origin = {origin[0], origin[1], origin[2]};
  return result;
}

}  // namespace weft
