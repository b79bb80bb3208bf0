#include "comm/segment_pool.h"

#include <sys/wait.h>
#include <unistd.h>

#include "support/support.h"

namespace weft {
namespace {

constexpr std::size_t mebibyte = 1 << 20;

TEST(SegmentPools, LendAFreeSegmentAgainButNotForMuchLess) {
  SegmentPool pool(Sharing::processes, SIZE_MAX);
  const std::uint64_t first = pool.lease(mebibyte, no_gpu)->address().serial;
  EXPECT_LT(pool.lease(100, no_gpu)->bytes(), mebibyte);
  EXPECT_EQ(pool.lease(mebibyte - 100, no_gpu)->address().serial, first);
  for (int frame = 0; frame < 100; ++frame) pool.note_frame();
  EXPECT_NE(pool.lease(mebibyte, no_gpu)->address().serial, first);
}

TEST(SegmentPools, ShareAgainOnceThereIsRoom) {
  SegmentPool pool(Sharing::processes, mebibyte);
  Lease kept = pool.lease(mebibyte, no_gpu);
  EXPECT_TRUE(kept->shared());
  EXPECT_FALSE(pool.lease(mebibyte, no_gpu)->shared());
  kept.reset();
  EXPECT_TRUE(pool.lease(mebibyte, no_gpu)->shared());
}

TEST(SegmentPools, LeaveAloneWhatAForkedProcessHas) {
  SegmentPool pool(Sharing::processes, SIZE_MAX);
  Lease picture = pool.lease(mebibyte, no_gpu);
  *picture->data() = std::byte{1};
  int pipe_ends[2];
  ASSERT_EQ(pipe(pipe_ends), 0);
  const pid_t child = fork();
  if (char go = 0; child == 0)
    _exit(read(pipe_ends[0], &go, 1) == 1 ? static_cast<int>(*picture->data()) : 99);

  picture.reset();
  *pool.lease(mebibyte, no_gpu)->data() = std::byte{2};
  ASSERT_EQ(write(pipe_ends[1], "!", 1), 1);
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(WEXITSTATUS(status), 1);
}

TEST(Segments, AreOpenedByTheirAddressUntilThePoolHasGone) {
  auto pool = std::make_unique<SegmentPool>(Sharing::processes, SIZE_MAX);
  const Lease lease = pool->lease(mebibyte, no_gpu);
  ForeignSegments others;
  std::byte* seen = others.open(1, lease->address());
  ASSERT_NE(seen, nullptr);
  seen[mebibyte - 1] = std::byte{7};
  pool.reset();
  EXPECT_EQ(lease->data()[mebibyte - 1], std::byte{7});
  EXPECT_EQ(others.open(2, lease->address()), nullptr);
}

}  // namespace
}  // namespace weft
