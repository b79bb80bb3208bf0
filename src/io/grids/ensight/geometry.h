#pragma once

#include <optional>

#include "io/grids/cell_builder.h"
#include "io/grids/ensight/records.h"

namespace weft::grids {

/// The elements of one type in a part.
struct ElementBlock {
  std::string name;
  CellType type;
  int nodes;  ///< 0 where the number varies.
  std::size_t count;
  Records::Place place;
};

/// Where a part lies in a geometry file.
struct EnsightPart {
  enum Kind { unstructured, curvilinear, rectilinear, uniform };

  int number = 0;
  std::string name;
  Kind kind = unstructured;
  std::size_t point_count = 0, cell_count = 0;
  Records::Place coordinates;
  std::vector<ElementBlock> blocks;  ///< Of an unstructured part.
  std::array<std::int64_t, 3> lattice{};
  std::optional<Records::Place> blanking, ghost_flags;

  /// Whether it has only polygons, lines and vertices.
  [[nodiscard]] bool is_surface() const;
};

/// One step of a geometry file, without its arrays.
struct EnsightGeometry {
  /// Scans the file from its step's start, which checks that all of it is there.
  EnsightGeometry(Records& records, bool is_gold);

  std::string path;
  bool gold;
  Encoding encoding;
  std::vector<EnsightPart> parts;
  bool has_node_ids = false, has_element_ids = false;

  // In EnSight 6, all unstructured parts share their nodes, and may name them by their ids.
  std::size_t shared_nodes = 0;
  Records::Place shared_place;
  bool names_nodes_by_id = false;

  /// Whether it has no parts, or the last stops short of its first elements.
  [[nodiscard]] bool ends_before_elements() const;
  [[nodiscard]] const EnsightPart* part(int number) const;
  [[nodiscard]] CellList read_cells(Records& records, const EnsightPart& part) const;
  [[nodiscard]] Field read_points(Records& records, const EnsightPart& part) const;
};

[[nodiscard]] bool is_element_type(std::string_view word);

/// Passes the line "part" and the number.
[[nodiscard]] int read_part_number(Records& records, bool gold);

}  // namespace weft::grids
