#include "serve/seating.h"

#include <gtest/gtest.h>

namespace weft::serve {
namespace {

using Viewers = std::vector<Seating::Viewer>;

Seating::Time second(int number) { return Seating::Time() + std::chrono::seconds(number); }

TEST(Seatings, GiveANewViewerTheLeastLoadedGroup) {
  Seating seating(3);
  for (const int viewer : {1, 2, 3}) {
    seating.arrive(viewer, second(0));
    EXPECT_EQ(seating.group_of(viewer), viewer - 1);
  }
  seating.count_work(1, second(0), second(8));
  seating.count_work(3, second(5), second(8));
  // Two viewers at rest are less than one that is busy.
  for (const int viewer : {4, 5}) {
    seating.arrive(viewer, second(9));
    EXPECT_EQ(seating.group_of(viewer), 1);
  }
  // Work that is long past no longer counts.
  seating.count_work(3, second(99), second(100));
  seating.arrive(6, second(100));
  EXPECT_EQ(seating.group_of(6), 0);

  seating.leave(3);
  EXPECT_EQ(seating.group_of(5), 2);
}

TEST(Seatings, DrawSideBySideOnlyIfMostGroupsAreThenBusy) {
  Seating seating(4);
  for (int viewer = 1; viewer <= 6; ++viewer) seating.arrive(viewer, second(0));
  EXPECT_EQ(seating.side_by_side(Viewers{5, 1, 2, 6, 4}), (Viewers{5, 2, 4}));
  EXPECT_EQ(seating.side_by_side(Viewers{5, 1, 2, 6}), Viewers{});
}

}  // namespace
}  // namespace weft::serve
