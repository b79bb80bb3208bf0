#pragma once

// Writes OpenFOAM cases of unit cubes, whose fields are known functions of position.

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/vec.h"

namespace weft::test {

/// By their paths.
using CaseFiles = std::map<std::string, std::string>;

struct FoamStyle {
  bool binary = false;
  int label_bytes = 4;
  int scalar_bytes = 8;
  bool big_endian = false;
  bool states_arch = true;  ///< openfoam.org's versions do not.
  bool early = false;       ///< Binary faces one by one, and a neighbour of -1 for boundary faces.

  [[nodiscard]] std::string header(const std::string& type) const {
    const std::string arch =
        fmt::format("    arch \"{};label={};scalar={}\";\n", big_endian ? "MSB" : "LSB",
                    8 * label_bytes, 8 * scalar_bytes);
    return fmt::format(
        "/* banner */\nFoamFile\n{{\n    format {};\n{}    class {};\n}}\n// * * //\n",
        binary ? "binary" : "ascii", states_arch ? arch : "", type);
  }

  template <class T>
  [[nodiscard]] std::string raw(T value) const {
    std::string bytes(reinterpret_cast<const char*>(&value), sizeof value);
    if (big_endian) std::ranges::reverse(bytes);
    return bytes;
  }
  [[nodiscard]] std::string item(int label) const {
    if (!binary) return std::to_string(label);
    return label_bytes == 4 ? raw(label) : raw<std::int64_t>(label);
  }
  [[nodiscard]] std::string item(double scalar) const {
    if (!binary) return fmt::format("{}", scalar);
    return scalar_bytes == 8 ? raw(scalar) : raw(static_cast<float>(scalar));
  }
  [[nodiscard]] std::string item(const Vec3& v) const {
    if (binary) return item(v.x) + item(v.y) + item(v.z);
    return fmt::format("({} {} {})", v.x, v.y, v.z);
  }
  [[nodiscard]] std::string item(const std::vector<int>& face) const {
    return list(face, " ") + (binary ? "\n" : "");
  }

  template <class T>
  [[nodiscard]] std::string list(const std::vector<T>& items, const char* separator = "\n") const {
    std::string text = std::to_string(items.size());
    if (binary && items.empty()) return text + "\n";
    text += *separator == '\n' ? "\n(" : "(";
    for (const T& one : items)
      text += item(one) + (binary || &one == &items.back() ? "" : separator);
    return text + ")";
  }
};

inline double pressure_at(const Vec3& at, double time) {
  return at.x + 64 * at.y - at.z / 4 + time;
}
inline Vec3 velocity_at(const Vec3& at) { return {at.y, -at.x, at.z}; }

/// The cubes from x = `begin` to `end` of a box of `size`. The patches are inlet at x = 0, outlet
/// at the other end, and walls. As a subdomain it has processor patches where it is cut.
class FoamBox {
 public:
  FoamBox(const Index3& size, int begin, int end, int subdomain = 0)
      : begin_(begin), cells_{end - begin, static_cast<int>(size.y), static_cast<int>(size.z)} {
    patches_ = {{"inlet", "type patch;"},
                {"outlet", "type patch;"},
                {"walls", "type wall; inGroups List<word> 1(solid);"},
                {"before", fmt::format("type processor; neighbProcNo {};", subdomain - 1)},
                {"after", fmt::format("type processor; neighbProcNo {};", subdomain + 1)}};
    for (int k = 0; k <= cells_.z; ++k)
      for (int j = 0; j <= cells_.y; ++j)
        for (int i = 0; i <= cells_.x; ++i) {
          points_.push_back({1. * begin + i, 1. * j, 1. * k});
          if (i < cells_.x && j < cells_.y && k < cells_.z)
            add_cell({i, j, k}, begin == 0 ? 0 : 3, end == size.x ? 1 : 4);
        }
    std::erase_if(patches_, [](const Patch& patch) {
      return patch.faces.empty() && patch.entries.starts_with("type processor");
    });
  }
  explicit FoamBox(const Index3& size) : FoamBox(size, 0, static_cast<int>(size.x)) {}

  [[nodiscard]] std::string points(const FoamStyle& style, const Vec3& shift = {}) const {
    std::vector<Vec3> moved;
    for (const Vec3& point : points_) moved.push_back(point + shift);
    return style.header("vectorField") + style.list(moved);
  }

  /// With a zone "floor" of the cells at z = 0.
  [[nodiscard]] CaseFiles mesh(const FoamStyle& style) const {
    std::vector<Face> all = inner_;
    std::string boundary =
        fmt::format("{}{}\n(\n", style.header("polyBoundaryMesh"), patches_.size());
    for (const Patch& patch : patches_) {
      boundary += fmt::format("{} {{ {} nFaces {}; startFace {}; }}\n", patch.name, patch.entries,
                              patch.faces.size(), all.size());
      all.insert(all.end(), patch.faces.begin(), patch.faces.end());
    }
    std::vector<int> owners, neighbours, starts{0}, corners, floor;
    std::vector<std::vector<int>> faces;
    for (const Face& face : all) {
      owners.push_back(face.owner);
      if (face.neighbour >= 0 || style.early) neighbours.push_back(face.neighbour);
      faces.push_back(face.points);
      corners.insert(corners.end(), face.points.begin(), face.points.end());
      starts.push_back(static_cast<int>(corners.size()));
    }
    floor.reserve(cells_.x * cells_.y);
    for (int cell = 0; cell < cells_.x * cells_.y; ++cell) floor.push_back(cell);
    return {{"points", points(style)},
            {"faces",
             style.binary && !style.early
                 ? style.header("faceCompactList") + style.list(starts) + "\n" + style.list(corners)
                 : style.header("faceList") + style.list(faces)},
            {"owner", style.header("labelList") + style.list(owners)},
            {"neighbour", style.header("labelList") + style.list(neighbours)},
            {"boundary", boundary + ")"},
            {"cellZones", fmt::format("{}1(floor {{ type cellZone; cellLabels List<label> {}; }})",
                                      style.header("regIOobject"), style.list(floor))}};
  }

  /// p has values on all patches but the walls, U is noSlip on the walls, and q is p on points.
  [[nodiscard]] CaseFiles fields(const FoamStyle& style, double time) const {
    const auto pressures = [&](const std::vector<Vec3>& places) {
      std::vector<double> values;
      values.reserve(places.size());
      for (const Vec3& place : places) values.push_back(pressure_at(place, time));
      return "nonuniform List<scalar> " + style.list(values) + ";\n";
    };
    std::string conditions = "walls { type zeroGradient; }\n";
    for (const Patch& patch : patches_) {
      std::vector<Vec3> centres;
      for (const Face& face : patch.faces)
        centres.push_back((points_[face.points[0]] + points_[face.points[2]]) / 2);
      if (patch.name != "walls")
        conditions +=
            fmt::format("{} {{ type calculated; value {}}}\n", patch.name, pressures(centres));
    }
    std::vector<Vec3> velocities(centres_.size());
    std::ranges::transform(centres_, velocities.begin(), velocity_at);
    const auto field = [&](const char* type, const std::string& inner, const std::string& outer) {
      return fmt::format("{}dimensions [0 1 -1 0 0 0 0];\ninternalField {}boundaryField\n{{\n{}}}",
                         style.header(type), inner, outer);
    };
    return {
        {"p", field("volScalarField", pressures(centres_), conditions)},
        {"U", field("volVectorField", "nonuniform List<vector> " + style.list(velocities) + ";\n",
                    "walls { type noSlip; }\n")},
        {"q", field("pointScalarField", pressures(points_), "")},
        {"phi", field("surfaceScalarField", "uniform 0;\n", "")}};
  }

 private:
  using Place = Vector3<int>;
  struct Face {
    std::vector<int> points;
    int owner, neighbour;
  };
  struct Patch {
    std::string name, entries;
    std::vector<Face> faces;
  };

  void add_cell(const Place& cell, int first_patch, int last_patch) {
    const int index = static_cast<int>(centres_.size());
    centres_.push_back({begin_ + cell.x + .5, cell.y + .5, cell.z + .5});
    const Place cell_step{1, cells_.x, cells_.x * cells_.y};
    const Place step{1, cells_.x + 1, (cells_.x + 1) * (cells_.y + 1)};
    for (int axis = 0; axis < 3; ++axis) {
      const int low = dot(cell, step), high = low + step[axis];
      const int u = step[(axis + 1) % 3], v = step[(axis + 2) % 3];
      if (cell[axis] == 0)
        patches_[axis ? 2 : first_patch].faces.push_back(
            {{low, low + v, low + u + v, low + u}, index, -1});
      const bool is_inner = cell[axis] + 1 < cells_[axis];
      (is_inner ? inner_ : patches_[axis ? 2 : last_patch].faces)
          .push_back({{high, high + u, high + u + v, high + v},
                      index,
                      is_inner ? index + cell_step[axis] : -1});
    }
  }

  int begin_;
  Place cells_;
  std::vector<Vec3> points_, centres_;
  std::vector<Face> inner_;
  std::vector<Patch> patches_;
};

inline void add_files(CaseFiles& files, const std::string& folder, const CaseFiles& more) {
  for (const auto& [name, bytes] : more) files[folder + name] = bytes;
}

inline CaseFiles case_of(const FoamBox& box, const FoamStyle& style,
                         const std::vector<double>& times = {1}) {
  CaseFiles files;
  add_files(files, "constant/polyMesh/", box.mesh(style));
  for (const double time : times)
    add_files(files, fmt::format("{}/", time), box.fields(style, time));
  return files;
}

/// In slabs along x.
inline std::vector<CaseFiles> subdomains_of(const Index3& size, int count, const FoamStyle& style,
                                            const std::vector<double>& times = {1}) {
  std::vector<CaseFiles> parts;
  parts.reserve(count);
  for (int i = 0; i < count; ++i)
    parts.push_back(
        case_of(FoamBox(size, size.x * i / count, size.x * (i + 1) / count, i), style, times));
  return parts;
}

inline CaseFiles in_own_folders(const std::vector<CaseFiles>& parts) {
  CaseFiles files;
  for (std::size_t i = 0; i < parts.size(); ++i)
    add_files(files, fmt::format("processor{}/", i), parts[i]);
  return files;
}

/// Only the first block of a file has a header.
inline CaseFiles collated(const std::vector<CaseFiles>& parts, const std::string& folder) {
  CaseFiles files;
  for (const auto& [name, first] : parts[0]) {
    std::string& file = files[folder + name] =
        FoamStyle{.binary = true}.header("decomposedBlockData");
    for (const CaseFiles& part : parts) {
      const std::string block =
          part.at(name).substr(&part == parts.data() ? 0 : first.find("// *"));
      file += fmt::format("\n// Processor\n{}\n({})", block.size(), block);
    }
  }
  return files;
}

/// Three particles in the first cube, whose first face is the one at x = 1.
inline CaseFiles cloud_files(const FoamStyle& style, bool barycentric) {
  std::string positions = style.header("Cloud<parcel>") + "3\n(\n";
  const Vec3 places[]{{.5, .5, .5}, {.75, .75, .25}, {.875, .375, .625}};
  const double weights[][4]{{1, 0, 0, 0}, {.5, 0, .5, 0}, {.25, .25, .25, .25}};
  for (int i = 0; i < 3; ++i) {
    std::string reals, labels;
    const std::string gap = style.binary ? "" : " ";
    for (int k = 0; k < 3 + barycentric; ++k)
      reals += style.item(barycentric ? weights[i][k] : places[i][k]) + gap;
    for (const int label : barycentric ? std::vector{0, 0, i < 2 ? 1 : 2} : std::vector{0})
      labels += gap + style.item(label);
    positions += style.binary ? fmt::format("({}{})\n", reals, labels)
                              : fmt::format("({}){}\n", reals, labels);
  }
  return {{"positions", positions + ")"},
          {"d", style.header("scalarField") + style.list(std::vector{.5, 1., 2.})},
          {"origId", style.header("labelField") + style.list(std::vector{7, 8, 9})}};
}

}  // namespace weft::test
