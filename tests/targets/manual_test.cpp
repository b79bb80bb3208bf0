// What docs/compositing.md and docs/live.md show.

#include <algorithm>
#include <chrono>
#include <semaphore>
#include <tuple>

#include "support/support.h"
#include "weft/compositor.h"
#include "weft/live.h"

namespace weft::test {
namespace {

TEST(Manual, CompositesAtOnceAndBesideASolver) {
  constexpr int width = 8, height = 4;
  const std::vector<Rgba8> colors(std::size_t{width} * height, {1, 2, 3, 255});
  const std::vector<float> distances(colors.size(), 0.5f);
  const auto* rgba = colors.data();
  const float* depths = distances.data();
  int shown = 0;
  const auto show = [&](const OutputImage& piece) {
    shown += *static_cast<const Rgba8*>(piece.color.data) == colors[0];
  };
  const auto advance_solver = [] {};

  auto ranks = weft::join_launched_ranks();
  weft::Compositor compositor(*ranks);

  const weft::Frame frame{.size = {width, height}};
  const weft::PartialImage image{.color = {rgba}, .depth = {depths}};
  const weft::Composite result = compositor.composite(frame, image);
  for (const weft::OutputImage& piece : result.pieces()) show(piece);

  weft::PendingComposite pending = compositor.start(frame, image);
  while (!pending.ready()) {
    advance_solver();
    compositor.progress();
  }
  const weft::Composite finished = pending.finish();
  show(finished.pieces().front());
  EXPECT_EQ(shown, 2);
}

TEST(Manual, DrawsLive) {
  const auto alone = thread_ranks(1);
  Communicator& ranks = *alone[0];
  const Options options{.device = "cpu"};
  const Scene scene{.data = {"demo:8"}};
  const Camera camera;
  const Extent size{32, 24};
  std::counting_semaphore<> news(0);
  const auto wake_rank_0 = [&] { news.release(); };

  weft::LiveRenderer live(ranks, options, wake_rank_0);
  live.show(scene, 1);
  while (!live.update().finished) std::ignore = news.try_acquire_for(std::chrono::milliseconds(10));
  const weft::Status& status = live.update();
  weft::Shot shot = live.draw({live.framed(camera, size), size});

  EXPECT_TRUE(status.finished);
  EXPECT_LT(std::ranges::count(shot.picture.pixels, Rgba8{255, 255, 255, 255}), 32 * 24);
}

}  // namespace
}  // namespace weft::test
