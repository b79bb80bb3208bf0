#include "play.h"

#include <deque>
#include <numeric>
#include <thread>

#include "describe.h"
#include "random.h"
#include "submission.h"

namespace weft::test {
namespace {

/// What can only be checked by all ranks together.
struct Claim {
  Rect drawn;
  std::uint64_t owned = 0;  ///< The fingerprint of the pieces.
};

/// Sums to that of the frame only for rectangles that cover it once.
std::uint64_t fingerprint(const Rect& area) {
  std::uint64_t columns = 0, rows = 0;
  for (int x = area.left; x < area.right; ++x) columns += Random(0, x).bits();
  for (int y = area.top; y < area.bottom; ++y) rows += Random(1, y).bits();
  return columns * rows;
}

std::string fault_in_claims(const Shot& shot, const std::vector<Claim>& claims) {
  std::uint64_t owned = 0;
  for (const Claim& claim : claims) {
    if (claim.drawn != claims[0].drawn)
      return text_of("drawn() is both ", claims[0].drawn, " and ", claim.drawn);
    owned += claim.owned;
  }
  if (shot.destination == Destination::distributed && owned != fingerprint(Rect::of(shot.size)))
    return "the pieces do not cover the frame once";
  return {};
}

class Player {
 public:
  Player(Communicator& ranks, const Trial& trial)
      : ranks_(ranks), trial_(trial), results_(trial.shots.size()), claims_(trial.shots.size()) {
    report_.statistics.resize(trial.shots.size());
  }

  RankReport run() {
    try {
      composite_all();
      for (std::size_t i = 0; i < results_.size(); ++i)
        if (results_[i]) read(i);
    } catch (const std::exception& error) {
      report_.faults += text_of("rank ", ranks_.rank(), " threw: ", error.what(), '\n');
    }
    for (std::size_t i = 0; i < claims_.size(); ++i) {
      const std::vector<Claim> all = ranks_.all_gather(claims_[i]);
      if (ranks_.is_root()) note(i, fault_in_claims(trial_.shots[i], all));
    }
    return report_;
  }

 private:
  void composite_all() {
    Compositor compositor(ranks_, trial_.options[ranks_.rank()]);
    std::vector<PendingComposite> pending;
    for (std::size_t i = 0; i < trial_.shots.size(); ++i) {
      const Submission& mine = submitted_.emplace_back(trial_.shots[i], ranks_.rank(), compositor);
      if (trial_.in_flight)
        pending.push_back(mine.start(compositor));
      else
        take(i, mine.composite(compositor));
    }
    std::vector<std::size_t> order(pending.size());
    std::iota(order.begin(), order.end(), 0);
    Random(trial_.seed, ranks_.rank()).shuffle(order);
    for (std::size_t i : order) take(i, pending[i].finish());
  }

  void take(std::size_t frame, Composite result) {
    results_[frame] = std::move(result);
    if (!trial_.read_late) read(frame);
  }

  void read(std::size_t frame) {
    const Composite result = *std::exchange(results_[frame], std::nullopt);
    note(frame, submitted_[frame].fault_in(result));
    report_.statistics[frame] = result.statistics();
    claims_[frame].drawn = result.drawn();
    for (const OutputImage& piece : result.pieces())
      claims_[frame].owned += fingerprint(piece.area);
  }

  void note(std::size_t frame, const std::string& fault) {
    if (!fault.empty())
      report_.faults += text_of("rank ", ranks_.rank(), ", frame ", frame, ": ", fault, '\n');
  }

  Communicator& ranks_;
  const Trial& trial_;
  std::deque<Submission> submitted_;
  std::vector<std::optional<Composite>> results_;
  std::vector<Claim> claims_;
  RankReport report_;
};

}  // namespace

RankReport play(Communicator& ranks, const Trial& trial) { return Player(ranks, trial).run(); }

std::vector<std::string> errors_on_threads(int ranks,
                                           const std::function<void(Communicator&)>& work) {
  const auto communicators = thread_ranks(ranks);
  std::vector<std::string> errors(ranks, "no error");
  std::vector<std::thread> threads;
  threads.reserve(ranks);
  for (int rank = 0; rank < ranks; ++rank)
    threads.emplace_back([&, rank] {
      try {
        work(*communicators[rank]);
      } catch (const std::exception& error) {
        errors[rank] = error.what();
      }
    });
  for (std::thread& thread : threads) thread.join();
  return errors;
}

}  // namespace weft::test
