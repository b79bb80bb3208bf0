#pragma once

// The tables that a PLY file holds, whatever they mean and however they are encoded.

#include <optional>
#include <string>
#include <vector>

#include "io/input_file.h"
#include "io/mesh/arrays.h"

namespace weft {

/// A column. Its values lie in the mapped file where the rows are regular, and else in `decoded`.
struct PlyProperty {
  std::string name;
  ValueType type = ValueType::float32;
  std::optional<ValueType> length_type;  ///< For a list.

  const char* mapped = nullptr;
  std::size_t stride = 0;   ///< Between rows of `mapped`.
  std::size_t per_row = 1;  ///< Unless `ends` says otherwise.
  std::vector<std::byte> decoded;
  std::vector<std::uint32_t> ends;  ///< For a decoded list.
  std::size_t value_count = 0;
  bool big_endian = false;

  /// Calls `use(i, value)` on threads for each value, in the property's own type.
  template <class Use>
  void for_each_value(const Use& use) const {
    if (value_count == 0) return;
    with_type(type, [&]<class T>(T) {
      if constexpr (sizeof(T) < 8 || std::is_same_v<T, double>) {
        const char* first = mapped ? mapped : reinterpret_cast<const char*>(decoded.data());
        const std::size_t width = mapped ? per_row : 1, step = mapped ? stride : sizeof(T);
        for_each_index(value_count / width, [&](std::size_t row) {
          for (std::size_t i = 0; i < width; ++i)
            use(row * width + i, load_value<T>(first + row * step + i * sizeof(T), big_endian));
        });
      }
    });
  }
};

struct PlyElement {
  std::string name;
  std::size_t rows = 0;
  std::vector<PlyProperty> properties;
};

struct PlyFile {
  std::vector<PlyElement> elements;
  std::vector<std::string> texture_names;
};

/// The result points into `file`.
[[nodiscard]] PlyFile read_ply_elements(InputFile& file);

}  // namespace weft
