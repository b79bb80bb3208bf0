#include "io/vtk/data_set.h"

#include <algorithm>

#include "core/error.h"

namespace weft {

std::uint64_t VtkPiece::cell_count() const {
  if (!extent.empty()) return cells_of_extent(extent).count();
  return cells[0].count + cells[1].count + cells[2].count + cells[3].count;
}

void VtkPiece::add_field(StoredValues values, Association association, StoredField::Role role) {
  FieldInfo& info = values.info;
  info.association = association;
  const std::string name = info.name.empty() ? "scalars" : info.name;
  const auto clashes = [&](const StoredField& other) {
    return other.values.info.name == info.name && other.values.info.association == association;
  };
  info.name = name;
  for (std::size_t copy = fields.size() + 1; std::ranges::any_of(fields, clashes); ++copy)
    info.name = fmt::format("{}_{}", name, copy);
  fields.push_back({std::move(values), role});
}

const StoredValues& VtkPiece::values_of(const FieldInfo& info, const std::string& path) const {
  for (const StoredField& field : fields)
    if (const FieldInfo& own = field.values.info;
        own.name == info.name && own.association == info.association && own.type == info.type &&
        own.components == info.components)
      return field.values;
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
