#include "render/annotate/annotations.h"

#include <algorithm>

#include "support/support.h"

namespace weft::test {
namespace {

constexpr Rgba8 white{255, 255, 255, 255};

View front_view(Extent size) { return {size, {0, -1, 0}, {1, 0, 0}, {0, 0, 1}, {0, 1, 0}}; }

Legend cyan_to_magenta(std::string title) {
  return {std::move(title), {-123456, 654321, false, {{0, {0, 1, 1}}, {1, {1, 0, 1}}}}};
}

std::vector<Rgba8> annotated(Extent size, const Annotations& annotations, Rgba8 ground = white) {
  std::vector pixels(size.pixels(), ground);
  annotate(pixels, front_view(size), annotations);
  return pixels;
}

template <class Test>
Rect box_where(Extent size, const Test& test) {
  Rect box;
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x)
      if (test(static_cast<std::size_t>(y) * size.width + x))
        box = box.joined({x, y, x + 1, y + 1});
  return box;
}

TEST(Annotations, StayInsideAPictureOfAnySize) {
  Annotations annotations{{}, 1e-300};
  annotations.legends.assign(64, cyan_to_magenta("p"));
  for (const Extent size :
       {Extent{1, 1}, {7, 300}, {160, 120}, {161, 900}, {3000, 121}, {640, 480}}) {
    const std::size_t guard = 4000;
    std::vector pixels(size.pixels() + 2 * guard, white);
    annotate(std::span(pixels).subspan(guard, size.pixels()), front_view(size), annotations);
    EXPECT_EQ(std::ranges::count(std::span(pixels).first(guard), white), guard);
    EXPECT_EQ(std::ranges::count(std::span(pixels).last(guard), white), guard);
    EXPECT_LE(legend_margin(size, 64), size.width / 2 + 1);
  }
}

TEST(Annotations, KeepLegendsWithinTheirMarginWhateverTheTitle) {
  for (const Extent size : {Extent{200, 200}, {960, 540}})
    for (const std::string& title : {std::string(), std::string(5000, 'W'),
                                     std::string("T [\xb0\x43]\n\x1b"), std::string("渦度 ω")})
      for (const std::size_t count : {1, 3, 6}) {
        const auto bare = annotated(size, {});
        const auto full = annotated(size, {std::vector(count, cyan_to_magenta(title))});
        const Rect drawn = box_where(size, [&](std::size_t i) { return bare[i] != full[i]; });
        EXPECT_FALSE(drawn.empty());
        EXPECT_GE(drawn.left, size.width - legend_margin(size, count));
        EXPECT_TRUE(drawn.top > 0 && drawn.right < size.width && drawn.bottom < size.height);
      }
}

TEST(Annotations, ShowTheLowEndOfTheBarAtTheBottom) {
  const Extent size{800, 600};
  const auto pixels = annotated(size, {{cyan_to_magenta("p")}});
  const Rect low =
      box_where(size, [&](std::size_t i) { return pixels[i].r < 9 && pixels[i].b == 255; });
  const Rect high =
      box_where(size, [&](std::size_t i) { return pixels[i].g < 9 && pixels[i].b == 255; });
  ASSERT_FALSE(low.empty() || high.empty());
  EXPECT_EQ(low.left, high.left);
  EXPECT_GT(low.top, high.bottom + size.height / 4);
}

TEST(Annotations, PointTheAxesAsTheCameraSeesThem) {
  const Extent size{1280, 720};
  const auto pixels = annotated(size, {});
  const Rect x = box_where(size, [&](std::size_t i) { return pixels[i].r > pixels[i].b + 100; });
  const Rect z = box_where(size, [&](std::size_t i) { return pixels[i].b > pixels[i].r + 100; });
  EXPECT_GT(x.width(), 2 * x.height());
  EXPECT_GT(z.height(), 2 * z.width());
  EXPECT_GT(x.right, z.right);
  EXPECT_LT(z.top, x.top);
}

TEST(Annotations, UseLightTextOnADarkBackground) {
  const auto pixels = annotated({1280, 720}, {{}, 0.25, {0, 0, 0}}, {0, 0, 0, 255});
  const auto top = std::span(pixels).first(pixels.size() / 8);
  EXPECT_GT(std::ranges::count_if(top, [](Rgba8 p) { return p.r > 200 && p.g > 200; }), 100);
}

TEST(Annotations, OnATransparentPictureGiveTheOpaqueOneOnceLaidOverTheBackground) {
  const Extent size{640, 360};
  const Annotations annotations{{cyan_to_magenta("Pressure")}, 12};
  const auto opaque = annotated(size, annotations);
  const auto clear = annotated(size, annotations, {0, 0, 0, 0});
  EXPECT_EQ(clear.front().a + clear.back().a + clear[clear.size() / 2 + 320].a, 0);
  for (std::size_t i = 0; i < clear.size(); ++i) {
    const double alpha = clear[i].a / 255.0;
    ASSERT_NEAR(clear[i].g * alpha + 255 * (1 - alpha), opaque[i].g, 3) << i;
  }
}

}  // namespace
}  // namespace weft::test
