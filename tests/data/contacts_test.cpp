#include "data/contacts.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <tuple>

#include "data/vicinity.h"
#include "support/support.h"

namespace weft::test {
namespace {

/// Crowded around one corner, as the parts of a refined mesh are. Many share a face exactly.
std::vector<std::vector<Bounds>> scattered_boxes(int ranks, int most_each, bool flat) {
  std::mt19937 random(ranks);
  const auto coordinate = [&] { return std::floor(std::pow(1.1, random() % 50)); };
  std::vector<std::vector<Bounds>> boxes(ranks);
  for (std::vector<Bounds>& own : boxes)
    for (std::size_t count = random() % (most_each + 1); own.size() < count;) {
      const Vec3 low{coordinate(), coordinate(), flat ? 0 : coordinate()};
      const double side = random() % 30 == 0 ? 90 : 1;
      own.push_back(random() % 20 == 0 ? Bounds{} : Bounds{low, low + Vec3{side, 2, side - 1}});
    }
  return boxes;
}

bool overlap(const Bounds& a, const Bounds& b) {
  for (int axis = 0; axis < 3; ++axis)
    if (a.low[axis] > b.high[axis] || b.low[axis] > a.high[axis]) return false;
  return true;
}

TEST(Contacts, AreThoseOfAllPairs) {
  using Found = std::tuple<int, int, double, double, double>;
  for (const auto& [count, most_each, flat] :
       {std::tuple{1, 200, false}, {3, 9, true}, {5, 300, false}, {19, 40, true}}) {
    const auto boxes = scattered_boxes(count, most_each, flat);
    run_on_threads(count, [&boxes](Communicator& ranks) {
      const std::vector<Bounds>& mine = boxes[ranks.rank()];
      std::vector<Found> expected, found;
      for (int rank = 0; rank < ranks.size(); ++rank)
        for (int own = 0; own < std::ssize(mine); ++own)
          for (const Bounds& box : boxes[rank])
            if (&box != &mine[own] && overlap(box, mine[own]))
              expected.emplace_back(rank, own, box.low.x, box.low.y, box.high.z);
      const std::vector<Contact> contacts = find_contacts(ranks, mine);
      EXPECT_TRUE(std::ranges::is_sorted(contacts, {}, &Contact::rank));
      found.reserve(contacts.size());
      for (const auto& [own, rank, box] : contacts)
        found.emplace_back(rank, own, box.low.x, box.low.y, box.high.z);
      std::ranges::sort(expected);
      std::ranges::sort(found);
      EXPECT_EQ(found, expected);
    });
  }
}

TEST(Vicinities, OfAddresseesHoldOnlyThoseWhoWriteOrAreWrittenTo) {
  run_on_threads(20, [](Communicator& ranks) {
    const int me = ranks.rank(), next = (me + 17) % 20, last = (me + 3) % 20;
    const Vicinity vicinity = Vicinity::of_addressees(ranks, {next, next});
    ASSERT_EQ(vicinity.slots(), 3);
    std::vector<std::vector<int>> letters(3);
    letters[vicinity.slot_of(next)] = {me};
    EXPECT_EQ(vicinity.trade(letters)[vicinity.slot_of(last)], std::vector{last});
  });
}

}  // namespace
}  // namespace weft::test
