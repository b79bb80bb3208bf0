#include <utility>

#include "targets/command.h"

namespace weft::test {
namespace {

/// A grey image of 3 by 2 pixels, with values from 97 to 102.
std::string small_tiff() {
  const auto word = [](int value) { return std::string{char(value & 255), char(value >> 8)}; };
  const std::vector<std::pair<int, int>> tags{{256, 3}, {257, 2}, {258, 8},
                                              {262, 1}, {273, 8}, {279, 6}};
  std::string bytes = "II" + word(42) + word(14) + word(0) + "abcdef" + word(int(tags.size()));
  for (const auto& [tag, value] : tags)
    for (const int part : {tag, 3, 1, 0, value, 0}) bytes += word(part);
  return bytes + word(0) + word(0);
}

const std::string source_folder = WEFT_SOURCE_FOLDER;

testing::AssertionResult succeeds(const std::vector<std::string>& command) {
  const auto [succeeded, output] = run_command(command);
  return testing::AssertionResult(succeeded) << output;
}

class InstalledTree : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(
        succeeds({WEFT_CMAKE, "--install", build_folder, "--prefix", scratch.path("first")}));
    std::filesystem::rename(scratch.path("first"), moved);
  }

  const Scratch scratch;
  const std::string moved = scratch.path("moved tree");
};

TEST_F(InstalledTree, BuildsTheExamplesWithCMake) {
  const std::string build = scratch.path("build");
  ASSERT_TRUE(succeeds({WEFT_CMAKE, "-S", source_folder + "/examples", "-B", build,
                        "-DCMAKE_PREFIX_PATH=" + moved}));
  ASSERT_TRUE(succeeds({WEFT_CMAKE, "--build", build, "--target", "example_spheres",
                        "example_veils", "example_picture"}));
  EXPECT_TRUE(succeeds({build + "/example_picture", scratch.path("c.png")}));
  EXPECT_TRUE(succeeds({WEFT_LAUNCHER, "-n", "2", build + "/example_spheres", scratch.path("a")}));
  EXPECT_TRUE(succeeds({build + "/example_veils", scratch.path("b")}));
}

TEST_F(InstalledTree, BuildsStrictC99WithNeitherMpiNorCMake) {
  scratch.write("main.c", R"(#include <weft/weft.h>
    static weft_status work(weft_ranks* ranks, void* frame, weft_error* error) {
      weft_compositor* compositor;
      weft_image nothing = {0};
      weft_status status = weft_compositor_create(ranks, NULL, &compositor, error);
      if (status == WEFT_OK) status = weft_composite(compositor, frame, &nothing, NULL, error);
      weft_compositor_free(compositor);
      return status;
    }
    int main(void) { return weft_run_on_threads(2, work, &(weft_frame){4, 3}, NULL); }
  )");
  const std::string script = scratch.write("build.sh", R"sh(cd "$1"
    export PKG_CONFIG_PATH="$PWD/moved tree/lib/pkgconfig" LD_LIBRARY_PATH="$PWD/moved tree/lib"
    eval "cc -std=c99 -pedantic-errors main.c $(pkg-config --cflags --libs weft-composite)" && ./a.out
  )sh");
  EXPECT_TRUE(succeeds({"sh", script, scratch.path()}));
}

TEST_F(InstalledTree, KeepsTheCompositorApartAndItsStateInOnePlace) {
  const auto symbols = [&](const std::string& library) {
    return run_command({WEFT_NM, "-C", "--defined-only", moved + "/lib/" + library}).output;
  };
  const std::string below = symbols("libweft.so"), above = symbols("libweft-render.so");
  for (const char* name : {" weft::parallel_for(", " weft::mpi_ranks(", " weft::Trace::current"}) {
    EXPECT_NE(below.find(name), below.npos) << name;
    EXPECT_EQ(above.find(name), above.npos) << name;
  }
  for (const char* name : {" weft::open_source(", " weft::Renderer::render(", " weft::Server::"}) {
    EXPECT_EQ(below.find(name), below.npos) << name;
    EXPECT_NE(above.find(name), above.npos) << name;
  }
}

TEST_F(InstalledTree, CompletesCommandsFlagsAndValuesInBash) {
  const std::string script = scratch.write("ask.sh", R"sh(
    source "$1/share/bash-completion/completions/weft"
    COMP_WORDS=("$1/bin/weft" "${@:2}") COMP_CWORD=$(($# - 1))
    _weft "${COMP_WORDS[0]}"
    echo "${COMPREPLY[*]}"
  )sh");
  const auto offers = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"bash", script, moved});
    return run_command(words).output;
  };
  EXPECT_EQ(offers({"ren"}), "render\n");
  EXPECT_EQ(offers({"serve", "a.vtu", "--por"}), "--port\n");
  EXPECT_EQ(offers({"info", "--por"}), "\n");
  EXPECT_EQ(offers({"render", "--compositor", "=", "binary-s"}), "binary-swap\n");
  EXPECT_EQ(offers({"render", "-o", ""}), "\n");
}

TEST(Subproject, OffersTheCompositorWithoutTheRenderersDependencies) {
  const Scratch scratch;
  scratch.write("main.c", "");
  scratch.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
    project(outside C)
    add_subdirectory(${weft_folder} weft)
    add_executable(main main.c)
    target_link_libraries(main PRIVATE weft::composite)
  )");
  EXPECT_TRUE(succeeds({WEFT_CMAKE, "-S", scratch.path(), "-B", scratch.path("build"),
                        "-Dweft_folder=" + source_folder, "-DWEFT_CUDA=OFF",
                        "-DCMAKE_DISABLE_FIND_PACKAGE_nlohmann_json=ON"}));
}

TEST_F(InstalledTree, HasAProgramThatFindsItsPlugins) {
  EXPECT_TRUE(succeeds(
      {moved + "/bin/weft", "render", "demo:16", "--size", "64x48", "-o", scratch.path("a.png")}));

  if (!std::filesystem::exists(build_folder + "/lib/weft/tiff.so"))
    GTEST_SKIP() << "this build has no TIFF plugin";
  const auto read =
      run_command({moved + "/bin/weft", "info", scratch.write("a.tif", small_tiff())});
  EXPECT_TRUE(read.succeeded) << read.output;
  EXPECT_TRUE(mentions(read.output, "102"));
}

}  // namespace
}  // namespace weft::test
