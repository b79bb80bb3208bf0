// Pictures of a lattice that are merged over a solver's steps.

#include "frame/ray_flights.h"

#include "comm/channel.h"
#include "frame/lattices.h"
#include "frame/studio.h"

namespace weft::test {
namespace {

/// What a rank has done since it was last reset.
struct Tally {
  std::vector<int> sent;  ///< To each rank.
  int waits = 0;
};

class TalliedChannel final : public Channel {
 public:
  TalliedChannel(std::unique_ptr<Channel> real, Tally& tally)
      : Channel(real->traits()), real_(std::move(real)), tally_(tally) {}

  void send(Message& message) override { ++tally_.sent[message.peer], real_->send(message); }
  void signal(Signal::Kind kind, int peer, std::string_view text) override {
    ++tally_.sent[peer], real_->signal(kind, peer, text);
  }
  void rest(Seconds idle) override { ++tally_.waits, real_->rest(idle); }
  void receive(Message& message) override { real_->receive(message); }
  bool done(Message& message) override { return real_->done(message); }
  std::optional<Signal> next_signal() override { return real_->next_signal(); }
  std::optional<Visit> visit() override { return real_->visit(); }
  void end_visits() override { real_->end_visits(); }

 private:
  std::unique_ptr<Channel> real_;
  Tally& tally_;
};

class TalliedRanks final : public Communicator {
 public:
  explicit TalliedRanks(Communicator& real) : real_(real) {
    set_place(real.rank(), real.size());
    reset();
  }
  void reset() { tally = {std::vector<int>(size())}; }

  [[nodiscard]] int rank_on_node() const override { return real_.rank_on_node(); }
  [[nodiscard]] int fair_thread_count() const override { return 1; }
  void rest() override { waiting().rest(); }
  std::unique_ptr<Communicator> duplicate() override { return waiting().duplicate(); }
  std::unique_ptr<Communicator> split(int group, int key) override {
    return waiting().split(group, key);
  }
  void exchange(std::span<const Send> sends, std::span<const Receive> receives) override {
    waiting().exchange(sends, receives);
  }
  std::unique_ptr<Channel> open_channel() override {
    return std::make_unique<TalliedChannel>(real_.open_channel(), tally);
  }

  Tally tally;

 private:
  struct Opened : Communicator {
    using Communicator::do_all_gather, Communicator::do_broadcast, Communicator::do_reduce;
  };
  Communicator& waiting() { return ++tally.waits, real_; }
  void do_reduce(std::span<double> values, Reduction how) override {
    (waiting().*&Opened::do_reduce)(values, how);
  }
  void do_broadcast(std::span<std::byte> bytes, int root) override {
    (waiting().*&Opened::do_broadcast)(bytes, root);
  }
  void do_all_gather(std::span<const std::byte> mine, std::span<std::byte> all) override {
    (waiting().*&Opened::do_all_gather)(mine, all);
  }

  Communicator& real_;
};

/// Starts a picture at each of the first steps, each turned further. Returns rank 0's pixels.
std::vector<std::vector<Rgba8>> fly(const Scene& scene, int rank_count, int ranks_per_node,
                                    int pictures, bool with_steps) {
  std::vector<std::vector<Rgba8>> taken;
  run_on_threads(rank_count, [&](Communicator& solver) {
    TalliedRanks ranks(solver);
    Session session{ranks, {.device = "cpu", .ranks_per_node = ranks_per_node}};
    Studio studio(session);
    RayFlights flights(session);
    const auto take = [&](bool wait) {
      const std::optional<Picture> picture = flights.take(wait);
      if (picture && ranks.is_root())
        taken.emplace_back(picture->pixels.begin(), picture->pixels.end());
    };
    Scene turned = scene;
    std::size_t most_in_flight = 0;
    for (int step = 0; step < 1000; ++step) {
      if (step < pictures) {
        turned.camera.azimuth = 40 * step;
        Stage& stage = studio.set_up(turned, 0);
        EXPECT_TRUE(RayFlights::can_carry(stage));
        flights.start(stage, turned, studio.framed_camera(turned));
      }
      most_in_flight = std::max(most_in_flight, flights.in_flight());
      ranks.reset();
      if (with_steps) flights.step();
      take(!with_steps && step >= pictures);
      if (with_steps) {
        EXPECT_LE(std::ranges::max(ranks.tally.sent), 1);
        EXPECT_EQ(ranks.tally.waits, 0);
      }
      const bool busy = step < pictures || flights.in_flight() > 0;
      if (solver.reduce(busy, Communicator::Reduction::max) == 0) break;
    }
    EXPECT_TRUE(rank_count == 1 || !ranks.is_root() || most_in_flight > 1);
  });
  return taken;
}

TEST(RayFlights, SendOneMessageToARankInAStepAndGiveThePicturesInOrder) {
  const Scratch scratch;
  Scene scene = plain_scene(write_vessel(scratch), {{.fog = 0.5}});
  scene.annotations = true;
  scene.samples = 2;
  std::vector<std::vector<Rgba8>> expected;
  for (Scene turned = scene; expected.size() < 5;) {
    turned.camera.azimuth = 40 * expected.size();
    expected.push_back(render(turned).pixels);
  }
  for (const auto& [ranks, ranks_per_node] : {std::pair(1, 0), {2, 1}, {5, 1}, {6, 3}})
    EXPECT_TRUE(fly(scene, ranks, ranks_per_node, 5, true) == expected) << ranks;
}

TEST(RayFlights, LoseNoPictureOfASolverThatNeverSteps) {
  const Scratch scratch;
  Scene scene = plain_scene(write_vessel(scratch), {{}});
  scene.size = {24, 24};
  constexpr int pictures = RayFlights::most_unmerged + 3;
  const auto alone = fly(scene, 1, 0, pictures, true);
  EXPECT_EQ(alone.size(), pictures);
  EXPECT_TRUE(fly(scene, 3, 1, pictures, false) == alone);
}

}  // namespace
}  // namespace weft::test
