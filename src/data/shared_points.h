#pragma once

#include "data/seams.h"

namespace weft {

/// The points that several parts have a copy of. Copies are found through the corners of seams and
/// through the numbers that a reader gives them, never by position alone where cells are solid: the
/// two sides of a baffle stay apart. One copy of each point is the original, to which the others
/// report.
class SharedPoints {
 public:
  /// With `each_piece_alone`, pieces that hide their seams share no points with others.
  enum class Scope { regions, each_piece_alone };

  /// Collective; on the host. `numbers` has an entry for each part.
  SharedPoints(Communicator& ranks, const CellMesh& mesh, std::span<const CellPart> parts,
               std::span<const PointNumbers> numbers, Scope scope);

  /// This rank's, ascending.
  [[nodiscard]] std::span<const std::uint32_t> points() const { return points_; }
  /// How many of them are not originals.
  [[nodiscard]] std::size_t copies() const;
  /// Of a value for each point of the mesh, makes those of the copies NaN.
  void blank_copies(std::span<float> values) const;

  /// Collective. `values` has `width` numbers for each of points(). They are replaced by their sums
  /// over all copies, which all get the same bits.
  void sum(std::span<double> values, std::size_t width) const;

 private:
  using Lists = std::vector<std::vector<std::uint32_t>>;

  Vicinity vicinity_;
  std::vector<std::uint32_t> points_;
  // By slot, indices into points_: the copies that report there, and the originals of its reports.
  Lists copies_, originals_;
};

}  // namespace weft
