#include "render/annotate/ticks.h"

#include <cmath>
#include <random>

#include "support/support.h"
#include "weft/text.h"

namespace weft::test {
namespace {

std::string labels_of(double low, double high, bool log = false) {
  const Ticks ticks = choose_ticks({low, high, log}, 8);
  std::string text;
  for (const Tick& tick : ticks.marks)
    if (!tick.label.empty()) text += tick.label + " ";
  return text + "|" + ticks.factor + ticks.offset;
}

/// Reads a label as a person would; an empty one is `otherwise`.
long double number_in(const std::string& label, long double otherwise) {
  if (label.empty()) return otherwise;
  std::string plain;
  std::string exponent;
  for (const char32_t code : decode_utf8(label)) {
    const std::size_t raised = std::u32string_view(U"⁰¹²³⁴⁵⁶⁷⁸⁹⁻").find(code);
    if (raised != std::string::npos)
      exponent += "0123456789-"[raised];
    else
      plain += code == U'−' ? '-' : code == U'×' ? '*' : static_cast<char>(code);
  }
  if (exponent.empty()) return std::stold(plain);
  const bool bare = plain == "10" || plain == "*10";
  return std::stold((bare ? "1" : plain.substr(0, 1)) + "e" + exponent);
}

TEST(Ticks, AreRoundAndShort) {
  EXPECT_EQ(labels_of(0, 1), "0 0.2 0.4 0.6 0.8 1.0 |");
  EXPECT_EQ(labels_of(-300, 200), "−300 −200 −100 0 100 200 |");
  EXPECT_EQ(labels_of(0, 255), "0 50 100 150 200 250 |");
  EXPECT_EQ(labels_of(0, 0.7F), "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7 |");
  EXPECT_EQ(labels_of(0, 3.2e-9), "0 0.5 1.0 1.5 2.0 2.5 3.0 |×10⁻⁹");
  EXPECT_EQ(labels_of(-2e20, 2e20), "−2 −1 0 1 2 |×10²⁰");
  EXPECT_EQ(labels_of(1e7, 1e7 + 5), "0 1 2 3 4 5 |+10000000");
}

TEST(Ticks, OfALogScaleSuitItsSpan) {
  EXPECT_EQ(labels_of(0.01, 100, true), "0.01 0.1 1 10 100 |");
  EXPECT_EQ(labels_of(1.5, 60, true), "2 5 10 20 50 |");
  EXPECT_EQ(labels_of(1e-12, 1, true), "10⁻¹² 10⁻¹⁰ 10⁻⁸ 10⁻⁶ 10⁻⁴ 10⁻² 10⁰ |");
  EXPECT_EQ(labels_of(300, 700, true), "300 400 500 600 700 |");
}

TEST(Ticks, SayTheValueWhereTheyStandOnAnyScale) {
  std::mt19937 random(11);
  const auto uniform = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 4000; ++trial) {
    const bool log = trial % 2 == 0;
    const double magnitude = std::pow(10, uniform(-1, 1) * (trial % 3 == 0 ? 250 : 8));
    const double low = log ? magnitude : magnitude * uniform(-1, 1);
    const ColorScale scale{low, low + magnitude * std::pow(10, uniform(-10, 10)), log};
    const Ticks ticks = choose_ticks(scale, 3 + trial % 7);
    int labels = 0;
    for (const Tick& tick : ticks.marks) {
      if (tick.label.empty()) continue;
      ++labels;
      const long double value =
          number_in(tick.label, 0) * number_in(ticks.factor, 1) + number_in(ticks.offset, 0);
      ASSERT_NEAR(scale.position_of(static_cast<double>(value)), tick.position, 1e-3) << trial;
      ASSERT_LE(decode_utf8(tick.label).size(), 9U) << tick.label;
    }
    ASSERT_GE(labels, 2) << scale.low << " to " << scale.high;
    ASSERT_LE(labels, 11) << scale.low << " to " << scale.high;
  }
}

TEST(Ticks, ReachTheEndsOfTheDoubles) {
  using Limits = std::numeric_limits<double>;
  EXPECT_TRUE(mentions(labels_of(Limits::lowest(), Limits::max()), "×10³⁰⁸"));
  EXPECT_TRUE(mentions(labels_of(0, Limits::denorm_min()), "×10⁻³²⁴"));
  EXPECT_TRUE(mentions(labels_of(1, 1 + Limits::epsilon()), "×10⁻¹⁶+1"));
  EXPECT_EQ(labels_of(1, 1), "|");
}

}  // namespace
}  // namespace weft::test
