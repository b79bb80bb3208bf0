#pragma once

// What the tests and the benchmark hold stream::TileEncoder to.

#include <functional>
#include <string>

#include "stream/frame.h"

namespace weft::test {

struct OwnedFrame {
  Extent size;
  Projection projection;
  std::vector<Rgba8> color;
  std::vector<float> nearness;

  [[nodiscard]] stream::FrameView view() const {
    return {size, color, nullptr, nearness, projection};
  }
};

struct CodedFrame {
  Extent size;
  int eye = 0;
  stream::Bytes bytes;
};

struct DecodedFrame {
  std::vector<Rgba8> color;
  std::vector<float> nearness;
  std::string error;
  double ms = 0;
};

[[nodiscard]] bool has_node();

/// Gives the frames in turn to one of the viewer's decoders, in Node.js.
void decode_in_node(std::span<const CodedFrame> frames,
                    const std::function<void(std::size_t index, const DecodedFrame&)>& take);

/// Where each pixel that shows lands when the camera turns by 5 degrees about the point `pivot`
/// ahead, by `decoded` and by the frame's own nearness: the greatest distance of four turns, in
/// pixels. Turns that take a pixel out of the picture do not count. A pixel that is empty in only
/// one of the two is infinitely wrong.
[[nodiscard]] std::vector<float> errors_of_a_turn(const stream::FrameView& frame, double pivot,
                                                  std::span<const float> decoded);

}  // namespace weft::test
