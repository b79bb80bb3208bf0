#pragma once

#include <vector>

#include "cli/request.h"

namespace weft::cli {

/// What is drawn for each frame: every output, eye by eye, and in strips if it is large.
class ShotList {
 public:
  /// One picture that the renderer draws. A strip is a run of whole rows, of one eye or of both.
  struct Piece {
    std::size_t output;
    Eye eye;
    Rect pixels;   ///< Of the eye's picture.
    Extent strip;  ///< Its strip's size, for one eye.
    int slot;      ///< 1 for the second eye of a strip, else 0.
    bool ends_strip;
    bool begins_output;  ///< It ends its output's first strip.
  };

  /// The request is borrowed.
  explicit ShotList(const Request& request);

  [[nodiscard]] const std::vector<Output>& outputs() const { return outputs_; }
  /// Output by output, in the order in which their rows are written.
  [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }

  [[nodiscard]] Take take(Scene scene, std::size_t step, std::size_t piece) const;

 private:
  void add_strips(std::size_t output, Extent size, const std::vector<Eye>& eyes);

  const Request& request_;
  std::vector<Output> outputs_;
  std::vector<Piece> pieces_;
};

}  // namespace weft::cli
