// Several GPUs and too little memory, through the public interface. It needs a GPU, real or
// simulated.

#include <map>

#include "core/gpu_share.h"
#include "frame/pictures.h"
#include "weft/gpus.h"

namespace weft::test {
namespace {

class Gpus : public testing::Test {
 protected:
  void SetUp() override {
    if (const std::string reason = gpu::why_unavailable(); !reason.empty()) GTEST_SKIP() << reason;
  }

  static Scene small_scene(const std::vector<Layer>& layers) {
    static const Scratch scratch;
    static const DataSpec grid = write_volume(scratch, {70, 60, 64}, hills(1));
    Scene scene = plain_scene(grid, layers);
    scene.size = {64, 48};
    return scene;
  }
};

constexpr std::uint64_t tight = 900 << 10;

struct Outcome {
  Image image;
  std::string notes;
};

Outcome render_with(const Scene& scene, std::vector<int> gpus, std::uint64_t memory) {
  Outcome outcome;
  run_on_threads(static_cast<int>(gpus.size()), [&](Communicator& ranks) {
    Options options{.threads = 1, .gpus = gpus, .gpu_memory = memory};
    options.on_note = [&](std::string_view note) { outcome.notes += std::string(note) + '\n'; };
    Renderer renderer(ranks, options);
    // The second picture is of pieces that have stayed and pieces that have not.
    std::ignore = renderer.render(scene);
    const Picture picture = renderer.render(scene);
    if (ranks.is_root())
      outcome.image = {
          picture.width, picture.height, {picture.pixels.begin(), picture.pixels.end()}};
  });
  return outcome;
}

TEST_F(Gpus, StreamWhatDoesNotFit) {
  const Scratch scratch;
  const Layer haze = hazy_volume(), iso{.type = LayerType::isosurface, .values = {60}};
  Layer glass = iso, other = haze;
  glass.opacity = 0.4;
  other.data = write_volume(scratch, {60, 60, 60}, hills(2));
  other.transform = {0.6, -0.45, 0, 40, 0.45, 0.6, 0, -4, 0, 0, 0.7, 8};
  const std::map<std::string, std::vector<Layer>> scenes{
      {"volume", {{.type = LayerType::volume, .shade = true}}},
      {"maximum", {{.mode = VolumeMode::maximum}}},
      {"two volumes", {haze, other}},
      {"isosurface and slice", {iso, {.type = LayerType::slice, .normal = {1, 2, 3}}}},
      {"glass in a volume", {glass, haze}},
      {"mesh",
       {{.data = write_shards(scratch, 12000, 1e-2), .representation = Representation::points}}}};
  for (const auto& [name, layers] : scenes) {
    SCOPED_TRACE(name);
    const Scene scene = small_scene(layers);
    const Outcome whole = render_with(scene, {0}, 0), streamed = render_with(scene, {0}, tight);
    EXPECT_GT(whole.image.covered(), 0.05);
    EXPECT_TRUE(same_picture(whole.image, streamed.image));
    EXPECT_FALSE(mentions(whole.notes, "streaming"));
    EXPECT_TRUE(mentions(streamed.notes, "streaming the data through 900 KiB"));
  }
}

TEST_F(Gpus, KeepWithinTheCapAndUploadOnlyTheRest) {
  const Scene scene = small_scene({hazy_volume()});
  const auto timings = [&](std::uint64_t memory) {
    const auto alone = std::move(thread_ranks(1).front());
    return Renderer(*alone, {.device = "cuda", .gpu_memory = memory}).benchmark(scene, 2);
  };
  const Timings least = timings(tight / 2), more = timings(tight), ample = timings(0);
  EXPECT_LE(least.gpu_bytes, tight / 2);
  EXPECT_LE(more.gpu_bytes, tight);
  EXPECT_GT(more.streamed_bytes, 0);
  EXPECT_LT(more.streamed_bytes, least.streamed_bytes - tight / 3);
  EXPECT_EQ(ample.streamed_bytes, 0);
}

TEST_F(Gpus, LeaveWhatCannotBeStreamedToTheCpu) {
  const Scene scene = small_scene({{.type = LayerType::clip}});
  const Outcome outcome = render_with(scene, {0}, tight);
  EXPECT_TRUE(same_picture(outcome.image, render(scene)));
  EXPECT_TRUE(mentions(outcome.notes, "not using the GPU: the frame and what cannot be streamed"));
}

TEST_F(Gpus, PutWhatOverflowsInTheHostsMemory) {
  const auto share = std::make_shared<gpu::Share>();
  share->place(0, 4096);
  share->start();
  gpu::drive(share);
  Buffer<std::uint8_t> large(Device::cuda, 10000);
  large.fill_bytes(7);
  EXPECT_EQ(large.to_vector(), std::vector<std::uint8_t>(10000, 7));
  EXPECT_EQ(share->held(), 0);
  EXPECT_GE(share->spilled_bytes, 10000);
}

TEST_F(Gpus, LeaveTheCallerItsOwn) {
  if (visible_gpus() < 2) GTEST_SKIP() << "one GPU";
  gpu::use(0);
  EXPECT_GT(render_with(small_scene({hazy_volume()}), {1}, 0).image.covered(), 0.05);
  EXPECT_EQ(gpu::current(), 0);
}

TEST_F(Gpus, DeliverEachPictureOfAFilmWhileTheNextIsDrawn) {
  const auto take = [](std::size_t number) {
    Scene scene = small_scene({hazy_volume()});
    scene.camera.azimuth = 50.0 * static_cast<double>(number);
    scene.annotations = true;
    scene.size[0] += static_cast<int>(number);
    if (number == 3) scene.layers->front().field = "nothing";
    return Take{scene};
  };
  std::vector<Image> images;
  const auto keep = [&](std::size_t, const Picture& picture) {
    images.push_back(
        {picture.width, picture.height, {picture.pixels.begin(), picture.pixels.end()}});
  };
  const auto film = [&](Communicator& ranks) {
    Renderer(ranks, {.threads = 1, .gpus = {0}}).render(5, take, keep);
  };
  EXPECT_TRUE(mentions(error_of([&] { run_on_threads(2, film); }), "nothing"));
  ASSERT_EQ(images.size(), 3);
  for (std::size_t number = 0; number < images.size(); ++number)
    EXPECT_TRUE(same_picture(images[number], render(take(number).scene), 1e-3)) << number;
}

TEST_F(Gpus, DriveOneDeviceTwice) {
  const Scene scene = small_scene({hazy_volume(), {.type = LayerType::isosurface, .values = {70}}});
  const Image expected = render_with(scene, {0}, 0).image;
  const Outcome twice = render_with(scene, {0, 0}, tight);
  EXPECT_TRUE(same_picture(twice.image, expected));
  EXPECT_TRUE(mentions(twice.notes, "2 ranks use 1 GPU:\n  ranks 0, 1: GPU 0"));
  EXPECT_TRUE(mentions(twice.notes, "through 450 KiB"));
  EXPECT_TRUE(mentions(error_of([&] { render_with(scene, {0, 63}, 0); }), "there is no GPU 63"));
}

}  // namespace
}  // namespace weft::test
