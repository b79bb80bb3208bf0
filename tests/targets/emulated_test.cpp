#include <algorithm>
#include <cstdlib>

#include "picture/read_picture.h"
#include "targets/command.h"

namespace weft::test {
namespace {

struct OlderCpu {
  std::string model;  // as qemu names it
  std::string lacking;
};

void PrintTo(const OlderCpu& cpu, std::ostream* out) { *out << cpu.model; }

constexpr const char* every_kind_of_layer = R"({
  "data": "demo:24", "size": [160, 120], "samples": 4,
  "layers": [{"type": "volume", "shade": true}, {"type": "isosurface", "edges": true},
             {"type": "slice"}]})";

class OnOlderCpu : public testing::TestWithParam<OlderCpu> {
 protected:
  void SetUp() override {
#ifndef WEFT_HAS_AVX2
    GTEST_SKIP() << "this build is not for x86-64";
#endif
    if (!run_command({"qemu-x86_64", "--version"}).succeeded) GTEST_SKIP() << "no qemu-x86_64";
  }

  static CommandResult emulate(std::vector<std::string> words) {
    words.insert(words.begin(), {"qemu-x86_64", "-cpu", GetParam().model, program});
    return run_command(words);
  }

  static inline const std::string program = build_folder + "/bin/weft";
  const Scratch scratch;
  const std::string scene = scratch.write("scene.json", every_kind_of_layer);
};
INSTANTIATE_TEST_SUITE_P(, OnOlderCpu,
                         testing::Values(OlderCpu{"core2duo", "avx2"},
                                         OlderCpu{"SandyBridge", "avx2"},
                                         OlderCpu{"Haswell", "avx512"}),
                         testing::PrintToStringParamName());

TEST_P(OnOlderCpu, TheProgramDrawsTheSamePicture) {
  const std::string here = scratch.path("here.png"), there = scratch.path("there.png");
  const auto native = run_command({program, "render", scene, "--device", "cpu", "-o", here});
  ASSERT_TRUE(native.succeeded) << native.output;
  const auto emulated = emulate({"render", scene, "--device", "cpu", "-o", there});
  ASSERT_TRUE(emulated.succeeded) << emulated.output;

  const std::vector<Rgba8> expected = read_png(here).pixels, actual = read_png(there).pixels;
  ASSERT_EQ(actual.size(), expected.size());
  std::size_t different = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const Rgba8 a = actual[i], b = expected[i];
    different += std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)}) > 2;
  }
  EXPECT_LE(different, actual.size() / 10000);
}

TEST_P(OnOlderCpu, TheProgramRefusesInstructionsThatItLacks) {
  const std::string picture = scratch.path("refused.png");
  const auto emulated = emulate({"render", scene, "--device", GetParam().lacking, "-o", picture});
  EXPECT_FALSE(emulated.succeeded);
  EXPECT_TRUE(mentions(emulated.output, "weft: "));
  EXPECT_FALSE(std::filesystem::exists(picture));
}

}  // namespace
}  // namespace weft::test
