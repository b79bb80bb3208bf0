#include "frame/field_lookup.h"

#include <algorithm>
#include <cctype>

#include "core/error.h"
#include "core/names.h"

namespace weft {

std::optional<std::size_t> find_field(std::span<const FieldInfo> fields, const std::string& name) {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < fields.size(); ++i)
    if (fields[i].name == name && (!found || fields[i].association == Association::cell)) found = i;
  return found;
}

std::optional<std::size_t> find_like(std::span<const FieldInfo> fields, const FieldInfo& like) {
  for (std::size_t i = 0; i < fields.size(); ++i)
    if (fields[i].name == like.name && fields[i].association == like.association &&
        fields[i].components == like.components)
      return i;
  return std::nullopt;
}

bool holds_ids(const FieldInfo& field) {
  std::string_view name = field.name;
  if (name.ends_with('s') || name.ends_with('S')) name.remove_suffix(1);
  if (!lower_case(name).ends_with("id")) return false;
  if (name.size() == 2) return true;
  // A word of its own, unlike in "fluid" or "SOLID".
  const auto before = static_cast<unsigned char>(name[name.size() - 3]);
  return !std::isalpha(before) || (std::islower(before) && name[name.size() - 2] == 'I');
}

std::size_t require_field(std::span<const FieldInfo> fields, const std::string& name,
                          const std::string& path) {
  if (name.empty()) {
    if (fields.empty()) fail("{} has no fields", path);
    const auto place_of = [](const FieldInfo& field) {
      return std::pair(holds_ids(field), field.components > 1);
    };
    return std::ranges::min_element(fields, {}, place_of) - fields.begin();
  }
  if (const auto found = find_field(fields, name)) return *found;
  std::vector<std::string> names;
  for (const FieldInfo& field : fields) names.push_back(field.name);
  fail("{} has no field '{}'{}", path, name, suggest(name, names));
}

std::size_t require_vectors(std::span<const FieldInfo> fields, const std::string& name,
                            const std::string& path) {
  const auto first = std::ranges::find(fields, 3, &FieldInfo::components);
  if (name.empty() && first == fields.end()) fail("{} has no vector field", path);
  const std::size_t field = require_field(fields, name.empty() ? first->name : name, path);
  if (fields[field].components != 3) fail("'{}' of {} is not a vector field", name, path);
  return field;
}

int require_component(const FieldInfo& field, std::optional<int> component,
                      const std::string& path) {
  if (component && *component >= field.components)
    fail("field '{}' of {} has no component {}\n  It has {}, counted from 0.", field.name, path,
         *component, field.components);
  return component && field.components > 1 ? *component : magnitude;
}

std::optional<DerivedName> parse_derived(const std::string& name) {
  constexpr std::pair<std::string_view, Derivative> functions[]{
      {"grad(", Derivative::gradient},
      {"vorticity(", Derivative::vorticity},
      {"Q(", Derivative::q_criterion}};
  for (const auto& [start, kind] : functions)
    if (name.size() > start.size() + 1 && name.starts_with(start) && name.ends_with(')'))
      return DerivedName{kind, name.substr(start.size(), name.size() - start.size() - 1)};
  return std::nullopt;
}

std::vector<Derivation> add_derived(std::vector<FieldInfo>& fields, const std::string& name,
                                    const std::string& path) {
  const std::optional<DerivedName> derived = parse_derived(name);
  if (!derived || find_field(fields, name)) return {};
  std::vector<FieldInfo> more = fields;
  std::vector<Derivation> derivations = add_derived(more, derived->of, path);
  const std::size_t of = require_field(more, derived->of, path);
  const int components = more[of].components;
  if (components > 3 || (derived->kind != Derivative::gradient && components == 1))
    fail("{} needs {}, and '{}' of {} has {} component{}", name,
         derived->kind == Derivative::gradient ? "a scalar or a vector" : "a vector", derived->of,
         path, components, components > 1 ? "s" : "");
  derivations.push_back(
      {{name, more[of].association, components_of(derived->kind, components)}, derived->kind, of});
  for (const Derivation& derivation : derivations) fields.push_back(derivation.info);
  return derivations;
}

std::string title_of(const FieldInfo& field, int component) {
  if (field.components == 1) return field.name;
  if (component == magnitude) return fmt::format("|{}|", field.name);
  if (field.components <= 3) return fmt::format("{} {}", field.name, "xyz"[component]);
  return fmt::format("{} {}", field.name, component);
}

}  // namespace weft
