#include "io/foam/field_file.h"

#include <algorithm>
#include <limits>

#include "core/error.h"
#include "io/foam/dictionary.h"
#include "io/mesh/arrays.h"

namespace weft::foam {
namespace {

bool is_spare(const std::string& name, const Listing& listing) {
  for (const char* ending :
       {"~", "#", ".orig", ".org", ".bak", ".BAK", ".old", ".save", ".template", ".m4"})
    if (name.ends_with(ending)) return true;
  // Solvers keep the step before as U_0.
  return name.ends_with("_0") && listing.files.contains(name.substr(0, name.size() - 2));
}

const Token* unknown_in(const Entry& value) {
  const auto token = std::ranges::find(value.tokens, Token::unknown, &Token::kind);
  return token == value.tokens.end() ? nullptr : &*token;
}

/// `uniform 1`, `uniform (1 2 3)`, and the same with `constant` or neither.
void read_uniform(const Entry& value, int width, std::uint64_t count, float* out) {
  std::span tokens(value.tokens);
  if (!tokens.empty() && (tokens[0].is("uniform") || tokens[0].is("constant")))
    tokens = tokens.subspan(1);
  if (tokens.size() > 2 && tokens[0].is("(") && tokens.back().is(")"))
    tokens = tokens.subspan(1, tokens.size() - 2);
  if (std::ssize(tokens) != width)
    value.place.fail(
        fmt::format("{} should be 'uniform' and {} number{}, or 'nonuniform' and a list", value.key,
                    width, width > 1 ? "s" : ""));
  for (int component = 0; component < width; ++component) {
    const auto number = static_cast<float>(Scanner(tokens[component].place).real());
    for (std::uint64_t i = 0; i < count; ++i) out[i * width + component] = number;
  }
}

void read_value(const Entry& value, std::uint64_t stored, std::string_view things,
                const Selection& wanted, int width, float* out) {
  if (const Token* unknown = unknown_in(value)) unknown->place.fail(unknown->text);
  if (value.tokens.empty() || value.tokens.back().kind != Token::list)
    return read_uniform(value, width, wanted.size(), out);
  const List& list = *value.tokens.back().items;
  list.expect_size(stored, things);
  read_reals(list, wanted, width, out);
}

/// By OpenFOAM's order: the name, then groups, then patterns; of either, the last in the file.
const Entry* condition_of(const BoundaryPatch& patch, const Entry& conditions) {
  if (const Entry* named = conditions.find(patch.name)) return named;
  for (auto entry = conditions.entries.rbegin(); entry != conditions.entries.rend(); ++entry)
    if (std::ranges::find(patch.groups, entry->key) != patch.groups.end()) return &*entry;
  // Where a pattern would catch such a patch, #includeEtc has given its group an entry.
  return patch.is_constraint() ? nullptr : conditions.find_pattern(patch.name);
}

/// The entry with a patch's values, if it has its own.
const Entry* value_of(const Entry& condition, int width) {
  if (condition.text_of("type") == "zeroGradient") return nullptr;
  if (const Entry* value = condition.find("value")) return value;
  if (const Entry* value = condition.find("freestreamValue")) return value;
  const Entry* function = condition.find("uniformValue");
  if (!function || function->tokens.empty()) return nullptr;
  const Token& first = function->tokens[0];
  const bool is_bare =
      width == 1 ? function->tokens.size() == 1 && first.text.find_first_of("+-.0123456789") == 0
                 : first.is("(") && std::ssize(function->tokens) == width + 2;
  return is_bare || first.is("constant") || first.is("uniform") ? function : nullptr;
}

void read_patch(const ShareOrigin::PatchPart& part, const Entry& conditions, int width,
                float* out) {
  const auto& [patch, faces] = part;
  // A cyclic patch stores no values, and the processor patches that it may turn into those of the
  // other side. Giving none for either makes a decomposed case look like its whole.
  if (patch.type == "empty" || patch.type == "cyclic" || patch.whole_name != patch.name) return;
  const Entry* condition = condition_of(patch, conditions);
  if (!condition) return;
  const Entry* value = value_of(*condition, width);
  if (condition->text_of("type") == "noSlip")
    std::fill_n(out, faces.size() * width, 0.f);
  else if (value && !unknown_in(*value))
    read_value(*value, patch.size, "faces in the patch", faces, width, out);
}

}  // namespace

std::optional<FieldClass> field_class_named(std::string_view name) {
  const auto strip_front = [&](std::string_view part) {
    return name.starts_with(part) && (name.remove_prefix(part.size()), true);
  };
  const auto strip_back = [&](std::string_view part) {
    return name.ends_with(part) && (name.remove_suffix(part.size()), true);
  };
  auto holder = FieldClass::particles;
  if (strip_front("vol"))
    holder = strip_back("::Internal") ? FieldClass::cells_only : FieldClass::cells;
  else if (strip_front("point"))
    holder = FieldClass::points;
  const ItemType* item = strip_back("Field") ? item_type_named(name) : nullptr;
  if (!item || item->kind == ItemType::byte) return std::nullopt;
  return FieldClass{holder, *item};
}

std::vector<FieldInfo> list_fields(const CaseCopy& copy, int subdomain, const std::string& folder,
                                   bool of_cloud) {
  std::vector<FieldInfo> fields;
  const Listing listing = copy.list(subdomain, folder);
  for (const std::string& name : listing.files) {
    if (is_spare(name, listing)) continue;
    std::optional<FieldClass> type;
    try {
      type = field_class_named(copy.open(subdomain, folder + name, Extent::header).type);
    } catch (const NoHeader&) {
      continue;  // something to #include, or not OpenFOAM's at all
    } catch (const Error&) {
      // It may not be needed. If it is, reading it tells what is wrong. A velocity stays a vector,
      // or it would be passed over or refused before it is read.
      const bool is_velocity = name == "U" || name.starts_with("U.");
      fields.push_back({name, Association::cell, is_velocity ? 3 : 1});
    }
    if (type && of_cloud == (type->holder == FieldClass::particles))
      fields.push_back({name,
                        type->holder == FieldClass::points ? Association::point : Association::cell,
                        type->item.width});
  }
  return fields;
}

std::set<std::string> field_paths(const CaseCopy& copy, const TimeFolder& time,
                                  const std::vector<std::string>& regions) {
  std::set<std::string> paths;
  for (const std::string& region : regions)
    for (const FieldInfo& field : list_fields(copy, 0, time.name + '/' + region, false))
      paths.insert(region + field.name);
  return paths;
}

CellValues read_mesh_field(const Document& file, const std::string& case_folder,
                           const FieldInfo& info, const ShareOrigin& origin,
                           std::size_t boundary_faces) {
  const int width = info.components;
  const auto type = field_class_named(file.type);
  if (!type || type->item.width != width)
    file.body.fail(
        fmt::format("the class above is not that of {} in the first subdomain", info.name));
  const Entry entries = read_dictionary(file.body, case_folder);
  const bool has_boundary = type->holder != FieldClass::cells_only;
  const Entry& inner = entries.at(has_boundary ? "internalField" : "value");
  const Entry* conditions = has_boundary ? &entries.at("boundaryField") : nullptr;

  if (info.association == Association::point) {
    Field values = make_field(info, origin.points.size());
    read_value(inner, origin.stored_points, "points", origin.points, width, values.as<float>());
    return {std::move(values)};
  }
  const Selection cells(origin.first_cell, origin.end_cell);
  CellValues field{make_field(info, cells.size()), make_field(info, boundary_faces)};
  read_value(inner, origin.stored_cells, "cells", cells, width, field.values.as<float>());
  float* out = field.boundary.as<float>();
  std::fill_n(out, boundary_faces * width, std::numeric_limits<float>::quiet_NaN());
  for (const ShareOrigin::PatchPart& part : origin.patches) {
    if (conditions) read_patch(part, *conditions, width, out);
    out += part.faces.size() * width;
  }
  return field;
}

}  // namespace weft::foam
