#include "serve/feed.h"

#include <gtest/gtest.h>

#include <limits>

namespace weft::serve {
namespace {

struct Uncomplaining final : Link {
  void send_text(std::string text) override { EXPECT_EQ(text.find("error"), text.npos) << text; }
  void send_binary(std::string) override {}
};

TEST(Feeds, ComeToRestAgainIfTheSightChangesBackBeforeAFrameIsDrawn) {
  constexpr auto never = Clock::time_point::max();
  constexpr auto all = std::numeric_limits<std::int64_t>::max();
  const auto ranks = thread_ranks(1);
  Conductor conductor(*ranks[0], {.device = "cpu"}, nullptr);
  Desk desk;
  Outlet outlet(std::make_shared<Uncomplaining>());
  Feed feed(outlet, desk, 1);
  const auto becomes_due = [&](const Sight& sight) {
    for (int look = 0; look < 2000 && feed.due(sight, 0) == never; ++look) {
      outlet.received(all);
      outlet.shown(all, {});
      std::ignore = desk.wait(Clock::now() + std::chrono::milliseconds(10));
    }
    return feed.due(sight, 0) != never;
  };

  const Sight sight{.input = 1, .size = {16, 16}};
  for (const char* frame : {"in motion", "at rest"}) {
    ASSERT_TRUE(becomes_due(sight)) << frame;
    feed.draw(conductor, sight, 0);
  }
  EXPECT_EQ(feed.due(sight, 0), never);
  // This drops what is still to be sent of the frame at rest.
  std::ignore = feed.due({.input = 2, .size = sight.size}, 0);
  EXPECT_TRUE(becomes_due(sight));
}

}  // namespace
}  // namespace weft::serve
