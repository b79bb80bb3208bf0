#include <cmath>

#include "core/gpu.h"
#include "situ/solver.h"

namespace weft::test {
namespace {

constexpr std::array tried_layers{
    R"({"type": "volume", "field": "f", "opacity": [[40, 0], [90, 0.6]], "shade": true})",
    R"({"type": "isosurface", "field": "f", "values": [50], "color": "U"},
       {"type": "slice", "color": "c"})",
    R"j({"type": "surface", "color": "c", "interpolate": true, "opacity": 0.5},
        {"type": "clip", "normal": [1, -1, 1], "color": "grad(f)"})j",
    R"({"type": "streamlines", "field": "U", "seeds": [[3, 2, 1.5], [5, 3, 2]], "duration": 9},
       {"type": "threshold", "field": "c", "between": [-50, -10]})"};

void expect_the_files_pictures(Form form, unsigned seeds, Memory memory = Memory::host) {
  const Scratch scratch;
  const std::string file = write_flow(scratch, form);
  std::vector<Image> wanted;
  for (const char* layers : tried_layers) {
    wanted.push_back(render(scene_of(file, layers)));
    ASSERT_GT(wanted.back().covered(), 0.03) << layers;
  }
  for (unsigned seed = 0; seed < seeds; ++seed)
    run_on_threads(std::array{1, 3, 4, 5, 2}[seed % 5], [&](Communicator& ranks) {
      const Solver solver(ranks, form, seed, memory);
      Situ situ(ranks, {.device = "cpu", .threads = 1});
      situ.hold("flow", solver.blocks());
      for (std::size_t i = 0; i < wanted.size(); ++i) {
        const Picture picture =
            situ.render(scene_of("held:flow", tried_layers[i]), Arrays::unchanged).picture;
        if (!ranks.is_root()) continue;
        EXPECT_TRUE(same_picture(image_of(picture), wanted[i]))
            << "seed " << seed << ": " << tried_layers[i];
      }
    });
}

TEST(HeldBlocks, OfAGridGiveTheFilesPicture) { expect_the_files_pictures(Form::regular, 8); }
TEST(HeldBlocks, OfRectilinearCellsGiveTheFilesPicture) {
  expect_the_files_pictures(Form::rectilinear, 3);
}
TEST(HeldBlocks, OfCurvilinearCellsGiveTheFilesPicture) {
  expect_the_files_pictures(Form::curvilinear, 4);
}
TEST(HeldBlocks, OfListedCellsGiveTheFilesPicture) { expect_the_files_pictures(Form::listed, 4); }

TEST(HeldBlocks, MayLieOnTheGpu) {
  if (!gpu::why_unavailable().empty()) GTEST_SKIP() << gpu::why_unavailable();
  expect_the_files_pictures(Form::regular, 4, Memory::gpu);
  expect_the_files_pictures(Form::listed, 2, Memory::gpu);
}

/// Slabs of `values`, which share no points, along z; in the reverse order of the ranks if
/// `turned`.
HeldGrid slab_of(const Communicator& ranks, const std::vector<float>& values, std::int64_t side,
                 bool turned) {
  const int place = turned ? ranks.size() - 1 - ranks.rank() : ranks.rank();
  const std::int64_t first = side * place / ranks.size(), end = side * (place + 1) / ranks.size();
  return {{side, side, side},
          {},
          {1, 1, 1},
          {{{{{"scalars", array_at(&values[first * side * side])}}},
            {0, 0, first},
            {side, side, end - first}}}};
}

TEST(HeldBlocks, OfDifferentPartitionsBlendWithEachOtherAndWithFiles) {
  const Scratch scratch;
  const DataSpec file = write_volume(scratch, {12, 12, 12}, hills(3));
  const DataSpec larger = write_volume(scratch, {15, 14, 13}, hills(4));
  const std::string bytes = read_file(file.path);
  const auto* first = reinterpret_cast<const float*>(bytes.data());
  const std::vector<float> values(first, first + 12 * 12 * 12);
  for (const DataSpec& third : {file, larger}) {
    Scene scene = plain_scene(file, {hazy_volume(), hazy_volume(), hazy_volume()});
    (*scene.layers)[2].data = third;
    const Image wanted = render(scene);
    scene.data = {"held:up"};
    (*scene.layers)[1].data = {"held:down"};
    run_on_threads(3, [&](Communicator& ranks) {
      Situ situ(ranks, {.device = "cpu", .threads = 1});
      situ.hold("up", slab_of(ranks, values, 12, false));
      situ.hold("down", slab_of(ranks, values, 12, true));
      const Image seen = image_of(situ.render(scene).picture);
      EXPECT_TRUE(!ranks.is_root() || same_picture(seen, wanted));
    });
  }
}

TEST(HeldBlocks, LeaveAHoleWhereThereAreNone) {
  const std::vector<std::uint8_t> values(3 * 3 * 3, 7);
  run_on_threads(2, [&](Communicator& ranks) {
    Situ situ(ranks);
    const GridBlock corner{{{{"n", array_at(values.data())}}}, {0, 0, 0}, {3, 3, 3}};
    if (!ranks.is_root()) situ.hold("n", HeldGrid{{6, 3, 3}, {}, {1, 1, 1}, {corner}});
    situ.with_renderer([](Renderer& renderer) {
      const auto found =
          renderer.probe({{"held:n"}}, {{{1, 1, 1}, {4.5, 1, 1}}}).fields.at(0).values;
      EXPECT_EQ(found.at(0), 7);
      EXPECT_TRUE(std::isnan(found.at(1)));
    });
  });
}

TEST(HeldBlocks, OfSitesGiveOnePictureAtOnceAndOverSteps) {
  const auto draw = [](Communicator& ranks, const char* layers, bool over_steps) {
    // Sites are dealt at random, and every rank also has some ghosts of the others'.
    std::mt19937 random(5);
    std::vector<std::array<std::int16_t, 5>> sites[2];
    for (std::int16_t z = 0; z < 12; ++z)
      for (std::int16_t y = 0; y < 9; ++y)
        for (std::int16_t x = 0; x < 9; ++x) {
          const bool is_mine = static_cast<int>(random() % ranks.size()) == ranks.rank();
          if (std::hypot(x - 2 - z / 3, y - 4) < 3.2 && (is_mine || x % 2 == 0))
            sites[z % 2].push_back(
                {x, y, z, static_cast<std::int16_t>(is_mine ? x * z + y : -99), !is_mine});
        }
    HeldSites held;
    for (const auto& list : sites) {
      const auto column = [&](int first, int count) {
        return HeldArray{&list[0][first], Scalar::int16, count, {sizeof list[0]}};
      };
      held.blocks.push_back(
          {{{{"pressure", column(3, 1)}}, {}, column(4, 1)}, std::ssize(list), column(0, 3)});
    }
    Situ situ(ranks, {.device = "cpu", .threads = 1});
    situ.hold("a", held);
    const Scene scene = scene_of("held:a", layers);
    if (!over_steps) return image_of(situ.render(scene).picture);
    situ.start(scene);
    situ.start(scene);
    situ.release("a");
    std::vector<Image> images;
    const auto take = [&](const SituPicture& made) { images.push_back(image_of(made.picture)); };
    for (int step = 0; step < 3; ++step, ranks.check_in())
      if (const auto made = situ.proceed()) take(*made);
    situ.finish(take);
    EXPECT_EQ(images.size(), ranks.is_root() ? 2U : 0U);
    return images.empty() ? Image() : images.back();
  };
  for (const char* layers : {R"({"type": "rays"})", R"({"type": "isosurface", "values": [20]})"}) {
    const Image wanted = draw(*thread_ranks(1)[0], layers, false);
    ASSERT_GT(wanted.covered(), 0.03);
    run_on_threads(3, [&](Communicator& ranks) {
      for (const bool over_steps : {false, true}) {
        const Image seen = draw(ranks, layers, over_steps);
        EXPECT_TRUE(!ranks.is_root() || same_picture(seen, wanted)) << layers << over_steps;
      }
    });
  }
}

TEST(HeldBlocks, OfASurfaceOrPointsGiveTheFilesPicture) {
  // An octahedron, half on each rank.
  const std::vector<float> points{1, 0, 0, 0, 1, 0, -1, 0, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1};
  const std::vector<int> corners{0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4,
                                 1, 0, 5, 2, 1, 5, 3, 2, 5, 0, 3, 5};
  const std::vector<std::int64_t> starts{0, 3, 6, 9, 12};
  const Scratch scratch;
  for (const bool as_points : {false, true}) {
    const std::string file = scratch.write(
        "a.vtk",
        std::string("# vtk DataFile Version 3.0\n\nASCII\nDATASET UNSTRUCTURED_GRID\n"
                    "POINTS 6 float\n1 0 0 0 1 0 -1 0 0 0 -1 0 0 0 1 0 0 -1\n") +
            (as_points ? "CELLS 6 12\n1 0 1 1 1 2 1 3 1 4 1 5\nCELL_TYPES 6\n1 1 1 1 1 1\n"
                       : "CELLS 8 32\n3 0 1 4 3 1 2 4 3 2 3 4 3 3 0 4 3 1 0 5 3 2 1 5 3 3 2 5 "
                         "3 0 3 5\nCELL_TYPES 8\n5 5 5 5 5 5 5 5\n"));
    const Image wanted = render(scene_of(file, R"({"type": "surface"})"));
    ASSERT_GT(wanted.covered(), 0.005);
    run_on_threads(2, [&](Communicator& ranks) {
      CellBlock block;
      block.coordinates = array_at(&points[as_points ? 9 * ranks.rank() : 0], 3);
      block.point_count = as_points ? 3 : 6;
      if (!as_points) {
        block.cell_count = 4;
        block.shape = CellShape::triangle;
        block.corners = array_at(&corners[12 * ranks.rank()]);
        block.starts = array_at(starts.data());
      }
      Situ situ(ranks, {.device = "cpu"});
      situ.hold("a", HeldCells{{block, {}}});
      const Image seen =
          image_of(situ.render(scene_of("held:a", R"({"type": "surface"})")).picture);
      EXPECT_TRUE(!ranks.is_root() || same_picture(seen, wanted)) << as_points;
    });
  }
}

}  // namespace
}  // namespace weft::test
