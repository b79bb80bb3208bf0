#pragma once

#include <memory>

#include "core/device.h"
#include "stream/frame.h"

namespace weft::stream {

/// What a frame is predicted from, in the tiles where that saves bytes.
enum class Reference {
  apart,      ///< Nothing, and no later frame is predicted from it. It may be left unsent.
  none,       ///< Nothing.
  previous,   ///< The last frame of the same eye.
  other_eye,  ///< The last frame of the other eye.
};

struct TileCoding {
  bool color = true;  ///< Losslessly. Without it only nearness is coded.
  Reference reference = Reference::apart;
  int eye = 0;  ///< 0 or 1.
  /// How far ahead of the eye lies the point that the camera turns about. It sets how precise the
  /// nearness is. 0 stands for the farthest point that shows.
  double pivot = 0;
};

/// Codes one client's nearness, and its colour where that must be exact. All its output but that
/// coded `apart` must be decoded, in order. A reference that it does not have counts as none.
class TileEncoder {
 public:
  /// All CPU devices give the same bytes.
  explicit TileEncoder(Device device = fastest_cpu());
  ~TileEncoder();

  /// Appends to `out`.
  void encode(const FrameView& frame, const TileCoding& coding, Bytes& out);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft::stream
