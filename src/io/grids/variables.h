#pragma once

// Fields, names and times, as the readers of this folder have them in common.

#include <algorithm>
#include <span>

#include "io/cell_source.h"

namespace weft::grids {

/// A field whose components a file stores as variables of their own.
struct JoinedField {
  FieldInfo info;
  std::vector<std::size_t> variables;  ///< For each component; a flat vector has only two.
};

/// Joins names that end in x, y and z to vectors, and those in xx, xy and so on to tensors.
[[nodiscard]] std::vector<JoinedField> join_components(const std::vector<std::string>& names,
                                                       Association association, int dimensions);

[[nodiscard]] inline bool same_field(const FieldInfo& a, const FieldInfo& b) {
  return a.name == b.name && a.association == b.association && a.components == b.components;
}

/// Unless its name is taken.
void add_field(std::vector<FieldInfo>& fields, const FieldInfo& field);

/// The place of `name`, which is added if it is new.
int add_name(std::vector<std::string>& names, const std::string& name);
int add_patch(std::vector<PatchInfo>& patches, const PatchInfo& patch);

/// Of float32 or float64.
[[nodiscard]] Field filled_field(FieldInfo info, std::size_t elements, double value);
/// Three zeros for each.
[[nodiscard]] Field new_points(std::size_t count, ValueType type);

/// Sets one component of the elements from `first` on. The field's type is T.
template <class T>
void set_component(Field& field, int component, std::span<const T> values, std::size_t first = 0) {
  const std::size_t step = field.info.components;
  for (std::size_t i = 0; i < values.size(); ++i)
    field.as<T>()[(first + i) * step + component] = values[i];
}

/// The points of a rectilinear grid.
[[nodiscard]] Field points_along(const std::array<std::vector<double>, 3>& axes);

/// The values of these elements of a float32 field, and NaN for those that it does not have.
[[nodiscard]] Field values_at(const Field& field, std::span<const std::uint32_t> elements);

/// The numbers from 0 to `count` - 1.
[[nodiscard]] std::vector<std::uint32_t> all_of(std::size_t count);

/// The steps' numbers instead, if their times do not rise, as those of mode shapes need not.
[[nodiscard]] std::vector<double> rising(std::vector<double> times);

/// A version that stands for both of these.
[[nodiscard]] inline std::uint64_t mixed(std::uint64_t version, std::uint64_t more) {
  version = (version ^ more) * 0x9E3779B97F4A7C15 + 1;
  return version ^ version >> 32;
}

}  // namespace weft::grids
