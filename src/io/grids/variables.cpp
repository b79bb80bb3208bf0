#include "io/grids/variables.h"

#include <cmath>
#include <map>
#include <numeric>
#include <optional>

#include "core/names.h"
#include "io/volume/header_text.h"

namespace weft::grids {
namespace {

using Places = std::map<std::string, std::size_t>;

/// The field of which `name` is the first component, if the others have these endings.
std::optional<JoinedField> joined(const std::string& name, std::string_view endings,
                                  const Places& places) {
  const std::vector<std::string_view> parts = words_of(endings);
  if (!lower_case(name).ends_with(parts[0])) return std::nullopt;
  std::string stem = name.substr(0, name.size() - parts[0].size());
  const std::string key = lower_case(stem);
  // A row of a tensor that lacks components is not a vector.
  if (key.ends_with("_x") || key.ends_with("_y") || key.ends_with("_z")) return std::nullopt;
  JoinedField field;
  for (const std::string_view part : parts) {
    const auto found = places.find(key + std::string(part));
    if (found == places.end()) return std::nullopt;
    field.variables.push_back(found->second);
  }
  stem.erase(stem.find_last_not_of("_ .-") + 1);
  if (stem.empty() || places.contains(lower_case(stem))) return std::nullopt;
  field.info = {stem, {}, std::max<int>(parts.size(), 3)};
  return field;
}

}  // namespace

std::vector<JoinedField> join_components(const std::vector<std::string>& names,
                                         Association association, int dimensions) {
  Places places;
  for (std::size_t i = 0; i < names.size(); ++i) places.emplace(lower_case(names[i]), i);
  std::vector<std::string_view> patterns{"xx xy xz yx yy yz zx zy zz", "xx yy zz xy yz zx",
                                         "xx yy zz xy yz xz", "x y z"};
  if (dimensions == 2) patterns.emplace_back("x y");

  std::map<std::size_t, JoinedField> by_first_variable;
  std::vector<bool> taken(names.size());
  const auto is_taken = [&](std::size_t variable) -> bool { return taken[variable]; };
  for (const std::string_view endings : patterns)
    for (const std::string& name : names) {
      const auto field = joined(name, endings, places);
      if (!field || std::ranges::any_of(field->variables, is_taken)) continue;
      for (const std::size_t variable : field->variables) taken[variable] = true;
      by_first_variable[field->variables[0]] = *field;
    }
  for (std::size_t i = 0; i < names.size(); ++i)
    if (!taken[i]) by_first_variable[i] = {{names[i]}, {i}};

  std::vector<JoinedField> fields;
  for (auto& [first, field] : by_first_variable)
    fields.emplace_back(std::move(field)).info.association = association;
  return fields;
}

void add_field(std::vector<FieldInfo>& fields, const FieldInfo& field) {
  if (std::ranges::none_of(fields, [&](const FieldInfo& other) {
        return other.name == field.name && other.association == field.association;
      }))
    fields.push_back(field);
}

int add_name(std::vector<std::string>& names, const std::string& name) {
  const auto place = std::ranges::find(names, name) - names.begin();
  if (place == std::ssize(names)) names.push_back(name);
  return static_cast<int>(place);
}

int add_patch(std::vector<PatchInfo>& patches, const PatchInfo& patch) {
  const auto place = std::ranges::find(patches, patch.name, &PatchInfo::name) - patches.begin();
  if (place == std::ssize(patches)) patches.push_back({patch.name});
  for (const std::string& group : patch.groups) add_name(patches[place].groups, group);
  return static_cast<int>(place);
}

Field filled_field(FieldInfo info, std::size_t elements, double value) {
  memory::check_host_has(elements, info.bytes_per_element());
  Field field{std::move(info)};
  field.values = Buffer<std::byte>(elements * field.info.bytes_per_element());
  const std::size_t count = elements * field.info.components;
  if (field.info.type == ValueType::float32)
    std::fill_n(field.as<float>(), count, static_cast<float>(value));
  else
    std::fill_n(field.as<double>(), count, value);
  return field;
}

Field new_points(std::size_t count, ValueType type) {
  return filled_field({"points", Association::point, 3, type}, count, 0);
}

Field points_along(const std::array<std::vector<double>, 3>& axes) {
  Field points = new_points(axes[0].size() * axes[1].size() * axes[2].size(), ValueType::float64);
  Vec3* next = points.as<Vec3>();
  for (const double z : axes[2])
    for (const double y : axes[1])
      for (const double x : axes[0]) *next++ = {x, y, z};
  return points;
}

Field values_at(const Field& field, std::span<const std::uint32_t> elements) {
  if (field.values.empty()) return {field.info};
  Field chosen = filled_field(field.info, elements.size(), NAN);
  const std::size_t components = field.info.components, known = field.elements();
  for (std::size_t i = 0; i < elements.size(); ++i)
    if (elements[i] < known)
      std::copy_n(field.as<float>() + elements[i] * components, components,
                  chosen.as<float>() + i * components);
  return chosen;
}

std::vector<std::uint32_t> all_of(std::size_t count) {
  memory::check_host_has(count, sizeof(std::uint32_t));
  std::vector<std::uint32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

std::vector<double> rising(std::vector<double> times) {
  if (!std::ranges::all_of(times, [](double time) { return std::isfinite(time); }) ||
      std::ranges::adjacent_find(times, std::greater_equal()) != times.end())
    std::iota(times.begin(), times.end(), 0);
  return times;
}

}  // namespace weft::grids
