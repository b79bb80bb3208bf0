#include "scene/colormaps.h"

#include <algorithm>

#include "support/support.h"

namespace weft::test {
namespace {

TEST(Colormaps, AscendFromZeroToOneAndReverse) {
  for (const std::string& name : colormap_names()) {
    const auto stops = colormap_stops(name);
    const auto reversed = colormap_stops(name + "_r");
    ASSERT_EQ(stops.size(), reversed.size());
    EXPECT_EQ(stops.front().value, 0) << name;
    EXPECT_EQ(stops.back().value, 1) << name;
    EXPECT_TRUE(std::ranges::is_sorted(stops, {}, &ColorStop::value)) << name;
    for (std::size_t i = 0; i < stops.size(); ++i) {
      EXPECT_EQ(stops[i].color, reversed[stops.size() - 1 - i].color);
      EXPECT_DOUBLE_EQ(1 - stops[i].value, reversed[stops.size() - 1 - i].value);
    }
  }
}

TEST(Colormaps, ThatAreSequentialGetLighter) {
  const auto luma = [](const ColorStop& stop) {
    return 0.2126 * stop.color[0] + 0.7152 * stop.color[1] + 0.0722 * stop.color[2];
  };
  for (const char* name : {"viridis", "Inferno", "magma", "grey", "bone", "hot", "blackbody"})
    EXPECT_TRUE(std::ranges::is_sorted(colormap_stops(name), {}, luma)) << name;
}

TEST(Colormaps, SuggestTheNearestName) {
  EXPECT_TRUE(mentions(error_of([] { (void)colormap_stops("virdis"); }), "Did you mean 'viridis'"));
}

TEST(NamedColors, AreWordsOrHexadecimal) {
  EXPECT_EQ(named_color("Red"), (Rgb{1, 0, 0}));
  EXPECT_EQ(named_color("#0F3"), (Rgb{0, 1, 0.2}));
  EXPECT_EQ(named_color("#ff0033"), (Rgb{1, 0, 0.2}));
  for (const char* other : {"", "#", "#12", "#12345g", "#-12", "ff0000", "pressure"})
    EXPECT_FALSE(named_color(other)) << other;
}

}  // namespace
}  // namespace weft::test
