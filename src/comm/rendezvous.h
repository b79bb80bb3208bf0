#pragma once

#include <cstdint>
#include <vector>

#include "comm/channel.h"
#include "weft/communicator.h"

namespace weft {

/// Lets rank 0 bring the ranks of a running solver together at one of its steps, though none waits
/// for another until it does.
///
/// A rank may not wait at a step that another has passed unawares, since that one may be waiting
/// for it inside the solver. So rank 0 proposes a later step, the others say whether they will
/// come, and those that do wait there for its verdict. It gives one in any case, and tries again
/// further ahead. Once they have met, the ranks ask for its wish at every step, until that is
/// `apart`.
class Rendezvous {
 public:
  enum class Wish { apart, near, meet };

  /// Collective, as the destructor is.
  explicit Rendezvous(Communicator& ranks);
  ~Rendezvous();
  Rendezvous(const Rendezvous&) = delete;
  Rendezvous& operator=(const Rendezvous&) = delete;

  /// Once a step. Rank 0's wish counts. If it returns true, it does so on all ranks at this step.
  [[nodiscard]] bool step(Wish wish);

 private:
  struct Note {
    enum Kind : std::int64_t { proposal, yes, no, end };
    Kind kind = no;
    std::int64_t step = 0;
  };
  /// To one other rank.
  struct Line {
    Note said, verdict, heard;
    Message saying, judging, hearing;
  };

  void send(Message& message, int peer, Note& note);
  void listen(Line& line, int peer);
  void await(Message& message);
  [[nodiscard]] bool ask_wish(double mine);

  // For rank 0.
  void lead(Wish wish);
  void propose();
  [[nodiscard]] bool all_will_come();
  void judge(bool meets);

  // For the others.
  void follow();
  void hear(bool can_come);

  Communicator& ranks_;
  std::unique_ptr<Channel> channel_;
  std::vector<Line> lines_;  // on rank 0 by rank, else one
  std::int64_t step_ = 0;
  std::optional<std::int64_t> appointed_;
  std::int64_t lead_;
  bool are_near_ = false;
  bool has_ended_ = false;
  std::chrono::steady_clock::time_point next_look_;
};

}  // namespace weft
