#pragma once

#include <deque>
#include <functional>
#include <mutex>

#include "io/series/timeline.h"
#include "io/vtk/piece_cells.h"

namespace weft {

/// The pieces in the VTK files of one time. Of files that are alike, it looks into the first at
/// once, and into another only when its piece is read. It keeps no file open.
class StepContents {
 public:
  explicit StepContents(std::vector<ListedFile> leaves);
  StepContents(const InputFile& file, VtkDataSet data);

  /// Without versions.
  [[nodiscard]] const CellHeader& header() const { return header_; }
  [[nodiscard]] bool is_in_zone(std::size_t piece, std::size_t zone) const;
  /// That of all the piece's cells, or FaceRun::unnamed.
  [[nodiscard]] int patch_of(std::size_t piece) const { return leaf_of(piece).patch; }

  /// Several threads may call this at once.
  void with_piece(std::size_t piece, const std::function<void(const OpenPiece&)>& use);

 private:
  struct Leaf {
    ListedFile file;
    std::vector<std::size_t> zones;
    int patch = FaceRun::unnamed;
    bool taken_for_one_piece = false;
    std::mutex mutex;
    std::optional<VtkDataSet> data;
    std::uint64_t size = 0;  // of the file when it was described

    const VtkDataSet& describe(InputFile& input);
  };
  struct Place {
    std::size_t leaf, piece;
  };

  [[nodiscard]] const Leaf& leaf_of(std::size_t piece) const;
  void find_pieces();
  void add_fields(const VtkDataSet& data);
  void find_zones();
  void find_patches();

  std::deque<Leaf> leaves_;
  std::vector<Place> places_;
  CellHeader header_;
};

}  // namespace weft
