// Which GPU a rank gets, and what stays on it. None of this needs a GPU.

#include <algorithm>
#include <random>

#include "core/gpu_share.h"
#include "frame/device_choice.h"
#include "frame/gpu_assignment.h"
#include "support/support.h"

namespace weft::test {
namespace {

gpu::Card card_of(int id, double free_gibibytes) {
  return {{static_cast<std::uint8_t>(id), 0x2b, 0x3c, 0x4d},
          static_cast<std::uint64_t>(free_gibibytes * 0x1p30),
          "H100"};
}

TEST(GpuAssignment, PrefersFreeMemoryAndSharesOnlyWhenItMust) {
  const GpuOffer all{card_of(0, 10), card_of(1, 70), card_of(2, 0.1), card_of(3, 40)};
  EXPECT_EQ(assign_gpus(std::vector(1, all)), (std::vector{1}));
  EXPECT_EQ(assign_gpus(std::vector(3, all)), (std::vector{1, 3, 0}));
  EXPECT_EQ(assign_gpus(std::vector(5, all)), (std::vector{1, 3, 0, 1, 3}));
  // The second rank may use only the GPU that the first would like, and has another number for it.
  EXPECT_EQ(assign_gpus(std::vector<GpuOffer>{all, {all[1]}}), (std::vector{3, 0}));
  const GpuOffer idle{card_of(0, 79.1), card_of(1, 79.2), card_of(2, 79.15)};
  EXPECT_EQ(assign_gpus(std::vector(3, idle)), (std::vector{0, 1, 2}));
}

/// Lower is better: first the crowding, then the memory.
std::pair<int, double> badness(std::span<const GpuOffer> offers, std::span<const int> numbers) {
  std::array<int, 8> users{};
  std::pair<int, double> sum;
  for (std::size_t rank = 0; rank < offers.size(); ++rank) {
    const gpu::Card& card = offers[rank].at(numbers[rank]);
    sum.first += users.at(card.uuid[0])++;
    sum.second -= static_cast<double>(card.free_bytes);
  }
  return sum;
}

TEST(GpuAssignment, IsTheBestOfAllForAnyOffers) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 300; ++trial) {
    GpuOffer node;
    for (int id = 0; id < 4; ++id) node.push_back(card_of(id, 1 + static_cast<int>(random() % 6)));
    std::vector<GpuOffer> offers(1 + random() % 6);
    for (GpuOffer& offer : offers) {
      std::ranges::shuffle(node, random);
      offer.assign(node.begin(), node.begin() + 1 + static_cast<int>(random() % 3));
    }
    std::vector<int> numbers(offers.size());
    auto best = badness(offers, numbers);
    for (std::size_t rank = 0; rank < offers.size();) {
      numbers[rank] = (numbers[rank] + 1) % static_cast<int>(offers[rank].size());
      rank = numbers[rank] == 0 ? rank + 1 : 0;
      best = std::min(best, badness(offers, numbers));
    }
    ASSERT_EQ(badness(offers, assign_gpus(offers)), best) << "trial " << trial;
  }
}

TEST(GpuAssignment, IsToldBrieflyForAnyNumberOfRanks) {
  std::vector<GpuUser> node{{0, 1, card_of(0x1a, 79)}};
  EXPECT_EQ(describe_gpus(node, 1, 1), "using GPU 1 (H100, GPU-1a2b3c4d, 79 GiB free)");
  for (int rank = 1; rank < 256; ++rank) node.push_back({rank, 0, card_of(0x1a + rank % 16, 1.5)});
  const std::string text = describe_gpus(node, 65536, 4096);
  EXPECT_TRUE(mentions(text, "65536 ranks use 4096 GPUs; on the first node:"));
  EXPECT_TRUE(
      mentions(text, "ranks 1, 17, 33, 49 and 12 more: GPU 0 (H100, GPU-1b2b3c4d, 1.5 GiB"));
  EXPECT_EQ(std::ranges::count(text, '\n'), 9);
}

TEST(GpuChoice, CountsStreamingAgainstTheGpu) {
  const Workload work{.cpu_seconds = 20, .bytes = 16e9, .passes = 100};
  EXPECT_EQ(why_not_worth_a_gpu(work, 15e9), "");
  EXPECT_TRUE(mentions(why_not_worth_a_gpu(work, 4e9), "streaming"));
}

/// A piece that a share counts, as it would one on its GPU.
Residents::Bytes piece_of(gpu::Share& share, std::size_t bytes) {
  EXPECT_TRUE(share.take(bytes));
  return {new Buffer<std::byte>(bytes), [&share](const Buffer<std::byte>* piece) {
            share.give_back(piece->bytes());
            delete piece;
          }};
}

/// Returns how many of the pieces from `first` up to `end` had to be uploaded.
int go_through(gpu::Share& share, int first, int end) {
  std::vector<Residents::Name> names;
  for (int piece = first; piece < end; ++piece) names.push_back({piece, 0});
  share.residents.want(&share, names);
  int uploads = 0;
  for (const Residents::Name& name : names) {
    if (share.residents.find(&share, name)) continue;
    ++uploads;
    const Residents::Bytes piece = piece_of(share, 100);
    if (share.makes_room_to_keep(100)) share.residents.keep(&share, name, piece);
  }
  return uploads;
}

TEST(GpuShare, KeepsWhatFitsAndFollowsTheView) {
  gpu::Share share;
  share.place(0, 1600);
  EXPECT_EQ(go_through(share, 0, 20), 20);
  // 13 stay, with room for two more and a sixteenth to spare.
  EXPECT_EQ(go_through(share, 0, 20), 7);
  EXPECT_EQ(go_through(share, 0, 20), 7);
  EXPECT_EQ(go_through(share, 10, 22), 9);
  EXPECT_EQ(go_through(share, 10, 22), 0);

  // Pieces make way for anything else, but not in vain.
  EXPECT_EQ(share.room(), 1200);
  EXPECT_FALSE(share.take(1601));
  EXPECT_EQ(share.residents.bytes(), 1300);
  EXPECT_TRUE(share.take(1000));
  EXPECT_EQ(share.residents.bytes(), 600);
  EXPECT_LE(share.most_held, 1600);
  share.residents.forget(&share);
  EXPECT_EQ(share.held(), 1000);
}

}  // namespace
}  // namespace weft::test
