// The compositor's own tests check the pixels in depth. These check that C reaches all of it.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "weft/weft.h"

namespace {

thread_local int allocations = 0;

}  // namespace

#ifndef WEFT_SANITIZED  // A sanitizer needs its own allocator.
void* operator new(std::size_t bytes) {
  ++allocations;
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
#endif

namespace {

constexpr int rank_count = 3;
constexpr int width = 5, height = 4;
constexpr weft_frame whole{.width = width, .height = height};

using Work = std::function<void(weft_ranks*, int rank)>;

void on_ranks(Work work) {
  const auto run = [](weft_ranks* ranks, void* context, weft_error*) {
    (*static_cast<Work*>(context))(ranks, weft_rank(ranks));
    return WEFT_OK;
  };
  weft_error error{};
  EXPECT_EQ(weft_run_on_threads(rank_count, run, &work, &error), WEFT_OK) << error.text;
}

void on_compositors(const std::function<void(weft_compositor*, int rank)>& work,
                    const weft_options& options = weft_default_options()) {
  on_ranks([&](weft_ranks* ranks, int rank) {
    weft_compositor* compositor = nullptr;
    ASSERT_EQ(weft_compositor_create(ranks, &options, &compositor, nullptr), WEFT_OK);
    work(compositor, rank);
    weft_compositor_free(compositor);
  });
}

/// Each rank is nearest in every third pixel, and its colours say which rank and pixel they are.
struct Part {
  explicit Part(int rank) {
    for (int i = 0; i < width * height; ++i) {
      color[i] = 100 * rank + i;
      depth[i] = i % rank_count == rank ? 0.25f : 0.5f;
    }
  }
  [[nodiscard]] weft_image image() const { return {{color.data()}, {depth.data()}}; }

  std::array<std::uint32_t, width * height> color;
  std::array<float, width * height> depth;
};

template <class T>
T at(const weft_output_array& array, int x, int y) {
  return reinterpret_cast<const T*>(static_cast<char*>(array.data) + y * array.row_stride)[x];
}

/// Returns how many pixels it has checked.
int expect_nearest(const weft_result& result) {
  int checked = 0;
  for (std::size_t p = 0; p < result.piece_count; ++p) {
    const auto& [color, depth, area, bottom_up] = result.pieces[p];
    for (int y = area.top; y < area.bottom; ++y)
      for (int x = area.left; x < area.right; ++x, ++checked) {
        const int i = y * width + x, row = bottom_up ? area.bottom - 1 - y : y - area.top;
        EXPECT_EQ(at<int>(color, x - area.left, row), 100 * (i % rank_count) + i);
        EXPECT_TRUE(!depth.data || at<float>(depth, x - area.left, row) == 0.25f);
      }
  }
  return checked;
}

/// Frees the result.
int composite_nearest(weft_compositor* compositor, const weft_frame& frame, weft_image image) {
  weft_result* result = nullptr;
  weft_error error{};
  EXPECT_EQ(weft_composite(compositor, &frame, &image, &result, &error), WEFT_OK) << error.text;
  const int checked = result ? expect_nearest(*result) : -1;
  weft_result_free(result);
  return checked;
}

bool says(const weft_error& error, const char* part) {
  return std::string(error.text).find(part) != std::string::npos;
}

TEST(CInterface, CompositesWithEverySchedule) {
  EXPECT_STREQ(weft_default_options().schedule, "auto");
  std::size_t count = 0;
  for (weft_options options = weft_default_options();
       (options.schedule = weft_schedule_name(count)); ++count)
    on_compositors(
        [](weft_compositor* compositor, int rank) {
          EXPECT_EQ(composite_nearest(compositor, whole, Part(rank).image()), rank == 0 ? 20 : 0);
        },
        options);
  EXPECT_EQ(count, 8u);
}

TEST(CInterface, SendsTheResultWhereItIsAskedFor) {
  std::array<int, rank_count> band_pixels{};
  on_compositors([&](weft_compositor* compositor, int rank) {
    const Part part(rank);
    Part out(0);
    const weft_output_image into{
        {out.color.data()}, {out.depth.data()}, {0, 0, width, height}, true};
    weft_frame frame{
        .width = width, .height = height, .keep_depth = true, .root = 2, .into = &into};
    EXPECT_EQ(composite_nearest(compositor, frame, part.image()), rank == 2 ? 20 : 0);
    EXPECT_EQ(out.color[1], rank == 2 ? 116u : 1u);

    frame = {.width = width, .height = height, .destination = WEFT_DISTRIBUTED};
    band_pixels[rank] = composite_nearest(compositor, frame, part.image());

    const weft_tile tiles[]{{{1, 1, 3, 4}, 1}, {{4, 0, 5, 1}, 1}};
    frame = {.width = width, .height = height, .destination = WEFT_TILES, .tiles = tiles};
    frame.tile_count = 2;
    EXPECT_EQ(composite_nearest(compositor, frame, part.image()), rank == 1 ? 7 : 0);
  });
  EXPECT_EQ(band_pixels[0] + band_pixels[1] + band_pixels[2], 20);
}

TEST(CInterface, ReadsOnlyWhatIsDrawnOfAnAreaFromTheBottomUp) {
  on_compositors([](weft_compositor* compositor, int rank) {
    const Part part(rank);
    const weft_rect area{1, 0, 5, 3}, drawn{2, 1, 4, 3};
    const int first = 2 * width + 1;
    const weft_image image{
        {&part.color[first], -4 * width}, {&part.depth[first], -4 * width}, &drawn, &area, true};
    weft_result* result = nullptr;
    ASSERT_EQ(weft_composite(compositor, &whole, &image, &result, nullptr), WEFT_OK);
    EXPECT_EQ(result->drawn.left, 2);
    EXPECT_EQ(result->drawn.bottom, 3);
    if (rank == 0) {
      EXPECT_EQ(at<int>(result->pieces[0].color, 3, 2), 113);
      EXPECT_EQ(at<int>(result->pieces[0].color, 1, 2), 0);
    }
    weft_result_free(result);
  });
}

TEST(CInterface, ReachesEveryOperator) {
  on_compositors([](weft_compositor* compositor, int rank) {
    const auto expect_pixel = [&](const auto& composite, weft_frame frame, const auto& image,
                                  auto expected) {
      frame.width = frame.height = 1;
      weft_result* result = nullptr;
      ASSERT_EQ(composite(compositor, &frame, &image, &result, nullptr), WEFT_OK);
      EXPECT_TRUE(rank != 0 || at<decltype(expected)>(result->pieces[0].color, 0, 0) == expected)
          << "operator " << frame.merge;
      weft_result_free(result);
    };
    const int order[]{2, 0, 1};

    std::array<float, 4> veil{0, 0, 0, 0.5f};
    veil[rank] = 0.5f;
    expect_pixel(weft_composite, {.merge = WEFT_OVER, .format = WEFT_RGBA32F, .order = order},
                 weft_image{{&veil}}, std::array{0.25f, 0.125f, 0.5f, 0.875f});

    const float value = -1.f - float(rank);
    expect_pixel(weft_composite, {.merge = WEFT_MAXIMUM, .format = WEFT_FLOAT32},
                 weft_image{{&value}}, -1.f);

    const std::uint32_t starts[]{0, 1};
    const weft_fragment wall{0.5f - 0.1f * float(rank), {std::uint16_t(rank), 0, 0, 65535}, -1, -1};
    expect_pixel(weft_composite_deep, {.merge = WEFT_DEEP, .format = WEFT_RGBA16},
                 weft_deep_image{starts, 2, &wall, 1},
                 std::array<std::uint16_t, 4>{2, 0, 0, 65535});

    const char none = 0, letter = char('a' + rank);
    const auto last_letter = [](void*, const void* front, const void* back, void* to, size_t n) {
      for (std::size_t i = 0; i < n; ++i) {
        const char behind = static_cast<const char*>(back)[i];
        static_cast<char*>(to)[i] = behind ? behind : static_cast<const char*>(front)[i];
      }
    };
    expect_pixel(weft_composite,
                 {.merge = WEFT_CUSTOM, .order = order, .custom = {&none, 1, last_letter}},
                 weft_image{{&letter}}, 'b');
  });
}

TEST(CInterface, GivesOneRanksMistakeToAllAndGoesOn) {
  on_compositors([](weft_compositor* compositor, int rank) {
    const Part part(rank);
    const weft_image good = part.image(), nowhere{.memory = -1};
    const auto expect_error = [&](const weft_frame* frame, const weft_image* image,
                                  const char* text) {
      weft_result unset;
      weft_result* result = &unset;
      weft_error error{};
      EXPECT_NE(weft_composite(compositor, rank == 1 ? frame : &whole, rank == 1 ? image : &good,
                               &result, &error),
                WEFT_OK);
      EXPECT_EQ(result, nullptr);
      EXPECT_TRUE(says(error, text)) << error.text;
    };
    const weft_frame unknown{.merge = 99}, without_tiles{.tile_count = 1};
    expect_error(nullptr, &good, "frame is NULL");
    expect_error(&whole, nullptr, "image is NULL");
    expect_error(&unknown, &good, "99 is not a weft_operator");
    expect_error(&without_tiles, &good, "tiles is NULL");
    expect_error(&whole, &nowhere, "-1 is not a weft_memory");

    weft_pending* pending = nullptr;
    weft_error error{};
    if (weft_start(compositor, &whole, &good, rank == 1 ? nullptr : &pending, &error) == WEFT_OK)
      weft_finish(pending, nullptr, &error);
    EXPECT_TRUE(says(error, "pending is NULL")) << error.text;

    EXPECT_EQ(rank == 2 ? weft_refuse(compositor, "no data", &pending, nullptr)
                        : weft_start(compositor, &whole, &good, &pending, nullptr),
              WEFT_OK);
    EXPECT_NE(weft_finish(pending, nullptr, &error), WEFT_OK);
    EXPECT_TRUE(says(error, "no data")) << error.text;

    EXPECT_EQ(composite_nearest(compositor, whole, good), rank == 0 ? 20 : 0);
  });
  on_ranks([](weft_ranks* ranks, int rank) {
    weft_options options = weft_default_options();
    if (rank == 1) options.coding = 7;
    weft_compositor* compositor = nullptr;
    weft_error error{};
    EXPECT_EQ(weft_compositor_create(ranks, &options, &compositor, &error), WEFT_WRONG_USAGE);
    EXPECT_TRUE(says(error, "7 is not a weft_choice")) << error.text;
  });
}

TEST(CInterface, ReportsMistakesThatInvolveNoOtherRank) {
  weft_error error{};
  EXPECT_EQ(weft_composite(nullptr, &whole, nullptr, nullptr, &error), WEFT_WRONG_USAGE);
  EXPECT_STREQ(error.text, "compositor is NULL");
  EXPECT_EQ(weft_finish(nullptr, nullptr, nullptr), WEFT_WRONG_USAGE);
  weft_ranks* none = nullptr;
  EXPECT_NE(weft_thread_ranks(-1, &none, nullptr), WEFT_OK);

  const auto fail_on_one = [](weft_ranks* ranks, void*, weft_error* why) {
    return weft_rank(ranks) == 1 ? weft_progress(nullptr, why) : WEFT_OK;
  };
  error = {};
  EXPECT_EQ(weft_run_on_threads(2, fail_on_one, nullptr, &error), WEFT_WRONG_USAGE);
  EXPECT_STREQ(error.text, "compositor is NULL");
}

TEST(CInterface, LetsHandlesBeFreedInAnyOrder) {
  std::array<weft_ranks*, rank_count> all{};
  ASSERT_EQ(weft_thread_ranks(rank_count, all.data(), nullptr), WEFT_OK);
  const auto run = [](weft_ranks* ranks) {
    const int rank = weft_rank(ranks);
    EXPECT_EQ(weft_rank_count(ranks), rank_count);
    EXPECT_EQ(weft_rank_on_node(ranks), rank);
    weft_compositor* compositor = nullptr;
    ASSERT_EQ(weft_compositor_create(ranks, nullptr, &compositor, nullptr), WEFT_OK);
    weft_ranks_free(ranks);

    weft_shared_image* shared = nullptr;
    ASSERT_EQ(weft_allocate(compositor, width, height, 4, true, WEFT_HOST, &shared, nullptr),
              WEFT_OK);
    const Part part(rank);
    std::ranges::copy(part.color, static_cast<std::uint32_t*>(shared->color));
    std::ranges::copy(part.depth, shared->depth);
    const weft_image image{{shared->color}, {shared->depth}};
    std::array<weft_pending*, 2> started{};
    for (weft_pending*& pending : started)
      weft_start(compositor, &whole, &image, &pending, nullptr);
    while (!weft_ready(started[0])) ASSERT_EQ(weft_progress(compositor, nullptr), WEFT_OK);
    weft_compositor_free(compositor);

    std::array<weft_result*, 2> results{};
    for (const int i : {1, 0}) ASSERT_EQ(weft_finish(started[i], &results[i], nullptr), WEFT_OK);
    weft_shared_image_free(shared);
    for (weft_result* result : results) {
      EXPECT_EQ(expect_nearest(*result), rank == 0 ? 20 : 0);
      EXPECT_GT(result->statistics.total_ms, 0);
      weft_result_free(result);
    }
  };
  std::vector<std::jthread> threads;
  threads.reserve(all.size());
  for (weft_ranks* ranks : all) threads.emplace_back(run, ranks);
}

TEST(CInterface, AllocatesNothingInASteadyFrame) {
#ifdef WEFT_SANITIZED
  GTEST_SKIP() << "allocations are not counted under a sanitizer";
#endif
  weft_ranks* alone = nullptr;
  ASSERT_EQ(weft_join_launched_ranks(false, &alone, nullptr), WEFT_OK);
  weft_compositor* compositor = nullptr;
  ASSERT_EQ(weft_compositor_create(alone, nullptr, &compositor, nullptr), WEFT_OK);
  const Part part(0);
  const weft_image image = part.image();
  for (int frame = 0; frame < 10; ++frame) {
    if (frame == 5) {
      EXPECT_GT(std::exchange(allocations, 0), 0);
    }
    weft_result* result = nullptr;
    ASSERT_EQ(weft_composite(compositor, &whole, &image, &result, nullptr), WEFT_OK);
    weft_result_free(result);
  }
  EXPECT_EQ(allocations, 0);
  weft_compositor_free(compositor);
  weft_ranks_free(alone);
}

TEST(CInterface, ProjectsABox) {
  const double box[]{0, 0.5, 0, 0.75, 0, 0};
  const double identity[]{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  weft_rect found{};
  ASSERT_EQ(weft_project_box(box, identity, 200, 80, &found, nullptr), WEFT_OK);
  EXPECT_NEAR(found.left, 100, 1);
  EXPECT_NEAR(found.top, 10, 1);
  EXPECT_NEAR(found.right, 150, 1);
  EXPECT_NEAR(found.bottom, 40, 1);
  EXPECT_EQ(weft_project_box(nullptr, identity, 1, 1, &found, nullptr), WEFT_WRONG_USAGE);
}

}  // namespace
