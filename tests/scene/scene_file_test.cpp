#include <cmath>

#include "support/support.h"
#include "weft/scene.h"

namespace weft::test {
namespace {

TEST(SceneFile, KeepsPathsRelativeToItself) {
  const Scratch scratch;
  scratch.write("my views/keep", "");
  Scene scene;
  scene.data.path = scratch.path("données/head.nrrd");
  scene.layers = {{.data = DataSpec{"demo:32"}}, {.data = DataSpec{scratch.path("my views/demo")}}};
  const std::string path = scratch.path("my views/a.json");
  save_scene(scene, path);
  EXPECT_TRUE(mentions(read_file(path), "\"../données/head.nrrd\""));
  EXPECT_TRUE(mentions(read_file(path), "\"./demo\""));
  EXPECT_TRUE(load_scene(path) == scene);
}

TEST(SceneFile, FindsItsDataFromALinkedFolder) {
  const Scratch scratch;
  const Scene scene{.data = {scratch.write("head.raw", "the data")}};
  scratch.write("deep/down/keep", "");
  std::filesystem::create_directory_symlink(scratch.path("deep/down"), scratch.path("link"));
  save_scene(scene, scratch.path("link/a.json"));
  EXPECT_EQ(read_file(load_scene(scratch.path("link/a.json")).data.path), "the data");
  EXPECT_EQ(read_file(load_scene(scratch.path("deep/down/a.json")).data.path), "the data");
}

TEST(SceneFile, IsNamedInErrors) {
  const Scratch scratch;
  const auto load = [](const std::string& path) {
    return error_of([&] { (void)load_scene(path); });
  };
  EXPECT_TRUE(mentions(load(scratch.path("no.json")), "no.json: No such file"));
  EXPECT_TRUE(mentions(load(scratch.path()), "Is a directory"));
  EXPECT_TRUE(mentions(load(scratch.write("a.json", "")), "a.json: line 1, column 1"));
  EXPECT_TRUE(mentions(load(scratch.write("b.json", std::string(5 << 20, ' '))), "b.json: larger"));
}

TEST(SceneFile, IsNotWrittenUnlessItCanBeReadBack) {
  const Scratch scratch;
  const auto save = [&](const Scene& scene) {
    return error_of([&] { save_scene(scene, scratch.path("a.json")); });
  };
  EXPECT_TRUE(mentions(save({.data = {"caf\xe9.nrrd"}}), "is not UTF-8"));
  EXPECT_TRUE(mentions(save({.data = {"demo"}, .size = {0, 1}}), "size"));
  EXPECT_TRUE(mentions(save({.data = {"demo"}, .camera = {.position = Triple{0, NAN, 0}}}),
                       "camera.position: nan is not a finite number"));
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

}  // namespace
}  // namespace weft::test
