#pragma once

// What readers of unstructured, curvilinear and rectilinear grids offer. Nothing here is
// collective, every count and index is checked, and errors name the file and the line or offset.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/cell_mesh.h"
#include "data/sites.h"
#include "io/stance.h"

namespace weft {

struct PatchInfo {
  std::string name;
  std::vector<std::string> groups;
};

/// What is stored apart: a subdomain, a piece, a block, a cloud.
struct PieceInfo {
  int region = 0;     ///< Only pieces of one region can touch.
  double weight = 1;  ///< In proportion to its cells, roughly.
  /// It calls all its seams so. Otherwise any of its `unnamed` faces may turn out to be one.
  bool knows_seams = false;
  /// False for what repeats other pieces' faces, or is drawn only when named, such as a cloud.
  bool counts = true;
  /// Its cells differ from time to time, whatever the versions say: open it anew for each.
  bool fleeting = false;
  /// If not negative: it lies wholly in this zone and in no other, and only such pieces do.
  int own_zone = -1;
  /// If not negative: it lies in this rank's memory, and no other can open it.
  int holder = -1;
};

/// The data at one time. It is the same on all ranks.
struct CellHeader {
  std::string format;  ///< For people, such as "OpenFOAM".
  std::vector<FieldInfo> fields;
  std::vector<PatchInfo> patches;
  std::vector<std::string> zones;  ///< Named sets of cells: zones, regions, blocks, parts.
  std::vector<PieceInfo> pieces;
  /// Times with equal numbers have the same pieces and faces, or the same coordinates too.
  std::uint64_t faces_version = 0;
  std::uint64_t points_version = 0;
  Stance stance;
  /// Set for a lattice, whose one piece is shared out as SitePieces: from a site's indices to its
  /// centre. It only scales and shifts.
  std::optional<Affine> lattice;
  std::string caveat;  ///< What the user should be told of the file, if anything.
};

/// Part `part` of `parts` nearly equal parts of a piece. The faces between parts are seams.
struct PieceShare {
  std::size_t piece = 0;
  int part = 0;
  int parts = 1;

  bool operator==(const PieceShare&) const = default;
};

/// A share's cells, without ghost and blanked cells. It stays valid while the faces' version does.
class CellPiece {
 public:
  virtual ~CellPiece() = default;

  /// Called once, and first.
  [[nodiscard]] virtual CellFaces read_faces() = 0;
  /// Three float32 or float64 components for each point, in the data's own space.
  [[nodiscard]] virtual Field read_points(std::size_t time) = 0;
  /// `field` is one of those of header(time). The values may have any type; they are empty if this
  /// piece lacks the field.
  [[nodiscard]] virtual CellValues read_field(const FieldInfo& field, std::size_t time) = 0;
  /// Those of its cells that belong to a zone of the header.
  [[nodiscard]] virtual std::vector<std::uint32_t> read_zone(std::size_t zone) = 0;
  [[nodiscard]] virtual PointNumbers read_point_numbers() { return {}; }
  /// Of a lattice, in place of faces and points.
  [[nodiscard]] virtual Sites read_sites() { return {}; }
};

/// To be added to a header's versions, where only the pieces themselves tell whether they changed.
struct MeshChecksums {
  std::uint64_t faces = 0, points = 0;
};

/// The time steps of cell data, however its pieces are read.
class CellSteps {
 public:
  virtual ~CellSteps() = default;

  /// Ascending; empty for data without time, whose one step is number 0.
  [[nodiscard]] virtual const std::vector<double>& times() const = 0;
  [[nodiscard]] virtual CellHeader header(std::size_t time) = 0;
  /// One of `parts` terms of the sums, each of which takes other pieces to find.
  [[nodiscard]] virtual MeshChecksums checksums(std::size_t /*time*/, int /*part*/, int /*parts*/) {
    return {};
  }
  /// Looks for times that came or went, which renumbers them. Versions stay comparable and open
  /// pieces valid. Nothing else may be reading meanwhile.
  virtual void refresh() {}
  /// False while a solver seems to be still writing this time. It may look at all pieces' files.
  [[nodiscard]] virtual bool is_complete(std::size_t /*time*/) { return true; }
};

class CellSource : public CellSteps {
 public:
  /// The source must outlive the piece. Different pieces may be read on different threads.
  [[nodiscard]] virtual std::unique_ptr<CellPiece> open(const PieceShare& share,
                                                        std::size_t time) = 0;

  // For many ranks, which should not all do the same.
  /// refresh(), given a new survey() of its data.
  virtual void refresh_by(std::string_view /*survey*/) { refresh(); }
  /// One of `parts` shares of what is_complete() looks at.
  [[nodiscard]] virtual bool is_part_complete(std::size_t time, int part, int /*parts*/) {
    return part > 0 || is_complete(time);
  }
};

}  // namespace weft
