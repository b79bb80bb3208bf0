#include "io/vtk/data_set.h"

#include <algorithm>

#include "core/error.h"
#include "io/vtk/legacy_file.h"
#include "io/vtk/xml_data_sets.h"

namespace weft {

std::uint64_t VtkPiece::cell_count() const {
  if (!extent.empty()) return cells_of_extent(extent).count();
  return cells[0].count + cells[1].count + cells[2].count + cells[3].count;
}

void VtkPiece::add_field(StoredValues values, Association association, StoredField::Role role) {
  FieldInfo& info = values.info;
  info.association = association;
  const std::string name = info.name.empty() ? "scalars" : info.name;
  info.name = name;
  for (std::size_t copy = fields.size() + 1; find(info.name, association); ++copy)
    info.name = fmt::format("{}_{}", name, copy);
  fields.push_back({std::move(values), role});
}

const StoredValues* VtkPiece::find(std::string_view name, Association association) const {
  for (const StoredField& field : fields)
    if (field.values.info.name == name && field.values.info.association == association)
      return &field.values;
  return nullptr;
}

const StoredValues& VtkPiece::values_of(const FieldInfo& info, const std::string& path) const {
  const StoredValues* own = find(info.name, info.association);
  if (own && own->info.type == info.type && own->info.components == info.components) return *own;
  fail("{} is damaged: its pieces disagree about the array {}", path, excerpt(info.name));
}

std::vector<StoredField> VtkDataSet::fields() const {
  std::vector<StoredField> all;
  for (const Association association : {Association::point, Association::cell}) {
    const std::size_t before = all.size();
    for (auto piece = pieces.begin(); piece != pieces.end() && all.size() == before; ++piece)
      for (const StoredField& field : piece->fields)
        if (field.values.info.association == association && field.values.count > 0)
          all.push_back({{field.values.info}, field.role});
  }
  std::stable_partition(all.begin(), all.end(), [](const StoredField& field) {
    return field.role == StoredField::scalars;
  });
  return all;
}

VtkKind vtk_kind_named(std::string_view name, const std::string& path) {
  for (std::size_t kind = 0; kind < vtk_kinds.size(); ++kind)
    if (name == vtk_kinds[kind].legacy || name == vtk_kinds[kind].xml)
      return static_cast<VtkKind>(kind);
  fail(
      "cannot read {}: it holds {}\n  Of VTK's data sets, weft reads images, polydata, and "
      "rectilinear, curvilinear and unstructured grids.",
      path,
      name == "field" || name == "Table" ? "arrays without geometry"
                                         : "a data set of the kind " + excerpt(name));
}

VtkDataSet describe_vtk(InputFile& file) {
  return is_legacy_vtk(file) ? describe_legacy_vtk(file) : describe_xml_vtk(file);
}

Box checked_extent(const Box& extent, const TextCursor& place) {
  if (extent.empty()) return {};
  const Vec3 size = vector_cast<double>(extent.size());
  if (size.x * size.y * size.z > 0x1p46)
    place.fail_here(fmt::format("{}x{}x{} points are too many to be real", size.x, size.y, size.z));
  return extent;
}

Box read_extent(TextCursor& text) {
  const auto index = [&] {
    const std::int64_t value = text.integer();
    if (std::abs(static_cast<double>(value)) > 0x1p46)
      text.fail_here(fmt::format("{} is not a possible index", value));
    return value;
  };
  Box extent;
  for (int axis = 0; axis < 3; ++axis) {
    extent.low[axis] = index();
    extent.high[axis] = index() + 1;
  }
  return checked_extent(extent, text);
}

Vec3 read_vector(TextCursor& text) { return {text.real(), text.real(), text.real()}; }

int read_components(TextCursor& text) {
  constexpr int most = 4096;
  const std::int64_t components = text.integer();
  if (components < 1 || components > most)
    text.fail_here(fmt::format("an array may have 1 to {} components, not {}", most, components));
  return static_cast<int>(components);
}

Box cells_of_extent(const Box& extent) {
  return {extent.low, extent.low + Grid{extent.size()}.cell_box().high};
}

}  // namespace weft
