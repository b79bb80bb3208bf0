#include "io/grids/ensight/values.h"

#include <cmath>

#include "core/error.h"
#include "io/grids/variables.h"
#include "io/volume/header_text.h"

namespace weft::grids {
namespace {

[[noreturn]] void reject_geometry(const EnsightGeometry& geometry, const Records& values,
                                  const std::string& what) {
  throw LackingGeometry(
      fmt::format("{} is cut short, or {} is damaged or of another case: only the latter has {}",
                  geometry.path, values.path(), what));
}

}  // namespace

EnsightValues::EnsightValues(Records& records, const EnsightGeometry& geometry, FieldInfo info)
    : info_(std::move(info)) {
  records.description();
  if (!geometry.gold && info_.association == Association::point) {
    const Section shared{0, geometry.shared_nodes, true, false, false, records.place()};
    read_section(records, shared, nullptr);
    for (const EnsightPart& part : geometry.parts)
      if (part.kind == EnsightPart::unstructured) sections_[part.number] = {shared};
  }
  while (!records.peek().empty()) {
    const int number = read_part_number(records, geometry.gold);
    const EnsightPart* part = geometry.part(number);
    if (!part) reject_geometry(geometry, records, fmt::format("part {}", number));
    scan_part(records, *part, geometry);
  }
}

void EnsightValues::scan_part(Records& records, const EnsightPart& part,
                              const EnsightGeometry& geometry) {
  const bool on_nodes = info_.association == Association::point;
  const std::size_t all = on_nodes ? part.point_count : part.cell_count;
  // What the part's sections may be called, in the order of their values.
  std::vector<std::pair<std::string, Section>> expected;
  if (part.kind != EnsightPart::unstructured)
    expected.push_back({"block", {0, all}});
  else if (on_nodes)
    expected.push_back({"coordinates", {0, all}});
  else
    for (std::size_t first = 0; const ElementBlock& block : part.blocks)
      expected.push_back(
          {block.name, {std::exchange(first, first + block.count), block.count, !geometry.gold}});

  std::size_t found = 0;
  std::string line;
  while (!(line = records.peek()).empty() && !line.starts_with("part")) {
    records.keywords();
    const std::vector<std::string_view> words = words_of(line);
    const auto match = std::ranges::find(expected, words.at(0),
                                         [](auto& pair) { return std::string_view(pair.first); });
    if (match == expected.end()) {
      if (all == 0) continue;
      if (&part == &geometry.parts.back() && is_element_type(words[0]))
        reject_geometry(geometry, records, fmt::format("{} in part {}", words[0], part.number));
      records.reject(fmt::format("part {} of the geometry has no {}", part.number, excerpt(line)));
    }
    Section section = match->second;
    expected.erase(match);
    section.marks_undefined = words.back() == "undef";
    section.partial = words.back() == "partial";
    section.place = records.place();
    read_section(records, section, nullptr);
    sections_[part.number].push_back(section);
    found += section.count;
  }
  if (found < all && records.at_end()) records.reject_end();
}

void EnsightValues::read_section(Records& records, const Section& section, Field* field) const {
  const float undefined = section.marks_undefined ? records.read<float>(1)[0] : NAN;
  const auto listed = records.read<std::int32_t>(section.partial ? records.count() : 0);
  for (const std::int32_t number : listed.span())
    if (number < 1 || static_cast<std::size_t>(number) > section.count)
      records.reject(fmt::format("there is a value for number {} of {}", number, section.count));
  const std::size_t count = section.partial ? listed.size() : section.count;
  const std::size_t components = info_.components;
  if (!field) return records.skip<float>(count * components);

  const auto stored = records.read<float>(count * components);
  for (std::size_t c = 0; c < components; ++c) {
    // A symmetric tensor ends in xz and yz here, but in yz and xz as VTK has it.
    const std::size_t to = components == 6 && c >= 4 ? 9 - c : c;
    for (std::size_t i = 0; i < count; ++i) {
      const float value = stored[section.interleaved ? i * components + c : c * count + i];
      const std::size_t element = section.first + (section.partial ? listed[i] - 1 : i);
      field->as<float>()[element * components + to] = value == undefined ? NAN : value;
    }
  }
}

Field EnsightValues::read(Records& records, const EnsightPart& part) const {
  const auto sections = sections_.find(part.number);
  if (sections == sections_.end()) return {info_};
  Field field = filled_field(
      info_, info_.association == Association::point ? part.point_count : part.cell_count, NAN);
  for (const Section& section : sections->second) {
    records.go_to(section.place);
    read_section(records, section, &field);
  }
  return field;
}

}  // namespace weft::grids
