#pragma once

#include <fmt/core.h>

#include <bit>
#include <string>
#include <vector>

namespace weft::test {

struct EnsightForm {
  enum { text, c_binary, fortran_binary } kind;
  bool swapped = false;
};

inline constexpr EnsightForm ensight_forms[]{{EnsightForm::text},
                                             {EnsightForm::c_binary},
                                             {EnsightForm::c_binary, true},
                                             {EnsightForm::fortran_binary},
                                             {EnsightForm::fortran_binary, true}};

/// The bytes of a geometry or variable file.
class EnsightFile {
 public:
  explicit EnsightFile(EnsightForm form) : form_(form) {}

  EnsightFile& binary_title() {
    if (form_.kind == EnsightForm::text) return *this;
    return line(form_.kind == EnsightForm::c_binary ? "C Binary" : "Fortran Binary");
  }
  EnsightFile& geometry_head(const std::string& ids = "off") {
    return line("").line("part of a test").line("node id " + ids).line("element id " + ids);
  }
  EnsightFile& line(const std::string& text) {
    return record(text +
                  (form_.kind == EnsightForm::text ? "\n" : std::string(80 - text.size(), ' ')));
  }
  EnsightFile& part(int number) { return line("part").integers({number}); }
  EnsightFile& integers(const std::vector<int>& values) { return numbers(values, "{:10}"); }
  EnsightFile& reals(const std::vector<float>& values) { return numbers(values, "{:12.5e}"); }

  /// The 8 nodes of a cube.
  EnsightFile& cube_nodes(float size, bool with_ids = false) {
    line("coordinates").integers({8});
    if (with_ids) integers({9, 8, 7, 6, 5, 4, 3, 2});
    const float s = -size;
    return reals({0, s, 0, s, 0, s, 0, s})
        .reals({0, 0, s, s, 0, 0, s, s})
        .reals({0, 0, 0, 0, s, s, s, s});
  }
  EnsightFile& hexahedron() {
    return line("hexa8").integers({1}).integers({1, 2, 4, 3, 5, 6, 8, 7});
  }

  std::string bytes;

 private:
  [[nodiscard]] std::string word(std::uint32_t bits) const {
    if (form_.swapped) bits = __builtin_bswap32(bits);
    return {reinterpret_cast<const char*>(&bits), 4};
  }
  template <class T>
  EnsightFile& numbers(const std::vector<T>& values, const char* format) {
    const bool text = form_.kind == EnsightForm::text;
    std::string all;
    for (const T value : values)
      all += text ? fmt::format(fmt::runtime(format), value)
                  : word(std::bit_cast<std::uint32_t>(value));
    return record(text ? all + "\n" : all);
  }
  EnsightFile& record(const std::string& data) {
    const std::string marker = form_.kind == EnsightForm::fortran_binary ? word(data.size()) : "";
    bytes += marker + data + marker;
    return *this;
  }

  EnsightForm form_;
};

inline constexpr const char* ensight_case = R"(FORMAT
type:  ensight gold
GEOMETRY
model: a.geo  # the mesh
VARIABLE
constant per case: Re 35
scalar per element: wall heat  a.cells
vector per node: U "a.nodes"
)";

/// A polyhedron with a ghost, a polygon and a line, and a block of 3 cells of which one is left.
inline std::string ensight_geometry(EnsightForm form) {
  EnsightFile file(form);
  file.binary_title().geometry_head("given").line("extents").reals({0, 1, 0, 1, 0, 1});
  file.part(1).line("Fluid").cube_nodes(1, true);
  file.line("g_tetra4").integers({1}).integers({5}).integers({1, 2, 3, 5});
  file.line("nfaced").integers({1}).integers({6}).integers({6}).integers({4, 4, 4, 4, 4, 4});
  file.integers({1, 2, 4, 3, 5, 6, 8, 7, 1, 2, 6, 5, 3, 4, 8, 7, 1, 3, 7, 5, 2, 4, 8, 6});
  file.part(7).line("wall").cube_nodes(2, true);
  file.line("nsided").integers({1}).integers({1}).integers({4}).integers({1, 2, 4, 3});
  file.line("bar2").integers({1}).integers({2}).integers({7, 8});
  file.part(3).line("block").line("block rectilinear iblanked with_ghost").integers({4, 2, 2});
  file.reals({0, 1, 4, 5}).reals({0, 1}).reals({0, 1});
  file.integers({0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1});
  return file.line("ghost_flags").integers({0, 0, 1}).bytes;
}

inline std::string ensight_cell_values(EnsightForm form) {
  EnsightFile file(form);
  file.line("heat").part(1).line("g_tetra4").reals({1}).line("nfaced").reals({2});
  file.part(7).line("bar2").reals({4}).line("nsided undef").reals({-9}).reals({-9});
  return file.part(3).line("block partial").integers({1}).integers({2}).reals({5}).bytes;
}

inline std::string ensight_node_values(EnsightForm form) {
  EnsightFile file(form);
  file.line("U").part(1).line("coordinates");
  for (const float component : {1.F, -2.F, 3.F}) file.reals(std::vector(8, component));
  return file.bytes;
}

}  // namespace weft::test
