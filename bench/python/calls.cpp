// The calls that time_calls.py makes from Python, from C++. Being in the same process, the two can
// take turns frame by frame, and so meet the same noise.

#include <chrono>

#include "weft/situ.h"

namespace {

template <class Draw>
double milliseconds_of(const Draw& draw) {
  const auto start = std::chrono::steady_clock::now();
  draw();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

}  // namespace

/// With `values`, the scene's data is "held:cube", which has `side` points along each axis.
extern "C" double time_render(const char* json, const float* values, std::int64_t side) {
  static const auto ranks = weft::join_launched_ranks();
  static weft::Renderer renderer(*ranks, {.device = "cpu"});
  static weft::Situ situ(*ranks, {.device = "cpu"});
  const weft::Scene scene = weft::scene_from_json(json);
  if (!values) return milliseconds_of([&] { return renderer.render(scene); });

  weft::GridBlock block;
  block.points = {side, side, side};
  block.fields = {{"values", weft::array_at(values)}};
  return milliseconds_of([&] {
    situ.hold("cube", weft::HeldGrid{.points = block.points, .blocks = {block}});
    return situ.render(scene);
  });
}
