#pragma once

#include <memory>
#include <optional>

#include "extract/neighbourhood.h"
#include "frame/cell_data.h"

namespace weft {

/// One rank's shares of a source as one mesh, for as long as its faces stay the same. Reading is
/// not collective; what takes `ranks` is.
class RankCells {
 public:
  /// Reads the faces and the points.
  RankCells(ChosenPieces chosen, std::string path, const CellHeader& header, std::size_t step);

  /// Whether a step with this header has the same faces.
  [[nodiscard]] bool serves(const CellHeader& header) const;

  /// For the next place(). Does nothing if it has these points already.
  void read_points(const CellHeader& header, std::size_t step);
  /// As float32, and NaN where a piece lacks it. A lattice must have been placed.
  [[nodiscard]] CellValues read_field(const FieldInfo& field, std::size_t step) const;

  [[nodiscard]] bool is_placed(const CellHeader& header) const {
    return placed_ == header.points_version;
  }
  /// Moves the mesh to the points last read. All that follows needs this first.
  void place(Communicator& ranks);

  /// Finds the seams that the pieces do not know, or makes the faces of a lattice. The mesh is
  /// handed out only after this.
  void settle_seams(Communicator& ranks);

  [[nodiscard]] const CellData::Facts& facts() const { return facts_; }
  /// Null unless the cells are sites.
  [[nodiscard]] const std::shared_ptr<const SiteLattice>& lattice() const { return lattice_; }
  [[nodiscard]] std::span<const CellPart> parts() const { return parts_; }
  [[nodiscard]] std::shared_ptr<const CellMesh> mesh(Device device);

  // Both read the points' numbers.
  [[nodiscard]] Neighbourhood& neighbourhood(Communicator& ranks);
  [[nodiscard]] std::int64_t count_points(Communicator& ranks) const;

 private:
  void for_each_part(const std::function<void(std::size_t, CellPiece&)>& work) const;
  [[nodiscard]] std::vector<PointNumbers> read_point_numbers() const;
  [[nodiscard]] Bounds bounds_of_points() const;
  void copy_boundary(std::size_t part, const Field& from, Field& to) const;
  void place_sites(Communicator& ranks);
  void make_faces_of_sites();

  ChosenPieces chosen_;
  std::string path_;
  std::optional<std::uint64_t> faces_version_;  // unset if the pieces are fleeting
  bool seeks_seams_ = false;
  std::vector<CellPart> parts_;
  std::vector<FaceRun> patches_;
  std::size_t inner_count_ = 0;

  std::vector<Field> coordinates_;
  std::optional<std::uint64_t> read_,
      placed_;  // the versions of those, and of the mesh's positions
  std::shared_ptr<CellMesh> host_, gpu_;
  CellData::Facts facts_;
  std::optional<Neighbourhood> neighbourhood_;

  // A lattice has no faces or points until a layer needs them.
  std::optional<Affine> site_centres_;
  Sites sites_;
  std::shared_ptr<const SiteLattice> lattice_;
  Buffer<SiteIndex> corners_;
};

}  // namespace weft
