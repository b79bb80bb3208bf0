#include <set>

#include "core/trace.h"
#include "parts.h"
#include "support/support.h"

namespace weft::test {
namespace {

/// Passes everything on to another communicator, and notes the pixel messages.
class Watched final : public Communicator {
 public:
  explicit Watched(Communicator& inner) : inner_(inner) { set_place(inner.rank(), inner.size()); }

  [[nodiscard]] int rank_on_node() const override { return inner_.rank_on_node(); }
  [[nodiscard]] int fair_thread_count() const override { return inner_.fair_thread_count(); }
  void exchange(std::span<const Send> sends, std::span<const Receive> receives) override {
    ++exchanges;
    for (const Send& send : sends) bytes_sent += send.bytes.size();
    if (!receives.empty()) landing_places.insert(receives[0].bytes.data());
    inner_.exchange(sends, receives);
  }

  int exchanges = 0;
  std::size_t bytes_sent = 0;
  std::set<const std::byte*> landing_places;

 private:
  void do_reduce(std::span<double> values, Reduction how) override { inner_.reduce(values, how); }
  void do_broadcast(std::span<std::byte> bytes, int /*root*/) override { inner_.broadcast(bytes); }
  void do_all_gather(std::span<const std::byte> mine, std::span<std::byte> all) override {
    std::vector<Send> sends;
    std::vector<Receive> receives;
    for (int other = 0; other < size(); ++other) {
      sends.push_back({other, mine});
      receives.push_back({other, all.subspan(other * mine.size(), mine.size())});
    }
    inner_.exchange(sends, receives);
  }

  Communicator& inner_;
};

PeakImage flat_peaks(const Rect& drawn) {
  return image_of(Part<float>{{100, 100}, drawn, std::vector<float>(10000, 1)});
}

TEST(Traffic, IsOnlyDrawnPixelsAndSparesRanksWithNone) {
  run_on_threads(6, [](Communicator& threads) {
    Watched ranks(threads);
    const bool draws = ranks.rank() == 0 || ranks.rank() == 4;
    PeakImage image = flat_peaks(draws ? Rect{10, 20, 40, 30} : Rect{});
    Compositor(ranks, "binary-swap").maximum(image);
    // Each sends one half to the other, and rank 4 then its finished half to rank 0.
    const int halves = ranks.rank() == 4 ? 2 : ranks.rank() == 0 ? 1 : 0;
    EXPECT_EQ(ranks.bytes_sent, sizeof(float) * 150 * halves);
    EXPECT_EQ(ranks.exchanges, draws ? 2 : 0);
  });
}

TEST(Traffic, LandsInTheSameMemoryAsThePictureGrows) {
  run_on_threads(4, [](Communicator& threads) {
    Watched ranks(threads);
    Compositor compositor(ranks, "auto");
    for (const int side : {8, 40, 100}) {
      PeakImage image = flat_peaks({0, 0, side, side});
      compositor.maximum(image);
    }
    EXPECT_EQ(ranks.landing_places.size(), 1U);
  });
}

TEST(Traffic, ShowsOnTheTimeline) {
  run_on_threads(2, [](Communicator& ranks) {
    PeakImage image = flat_peaks({0, 0, 9, 9});
    Trace trace;
    Trace::current = &trace;
    Compositor(ranks, "binary-swap").maximum(image);
    Trace::current = nullptr;
    std::string names;
    for (const Trace::Event& event : trace.events) names += std::string(event.name) + " ";
    EXPECT_EQ(names, "exchange blend gather ");
  });
}

}  // namespace
}  // namespace weft::test
