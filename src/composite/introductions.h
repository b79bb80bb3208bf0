#pragma once

#include <vector>

#include "comm/post.h"
#include "composite/pass.h"

namespace weft::composite {

/// Where the ranks have not told each other what they have drawn, each tells those to which it will
/// send its own image. It does not block.
class Introductions {
 public:
  Introductions(Post& post, int tag) : post_(post), tag_(tag) {}

  /// What is heard goes into `presences`, which has this rank's own.
  void begin(const Pass& pass, std::span<Presence> presences);
  /// Returns whether anything happened.
  bool advance(Traffic& sent);
  [[nodiscard]] bool finished() const { return open_ == 0; }
  void list_awaited(std::vector<int>& ranks);

 private:
  struct Greeting {
    enum class State { unsent, under_way, done };
    int peer;
    bool outgoing;
    State state;
    Message message;
  };

  Post& post_;
  int tag_;
  Schedule schedule_;
  std::vector<Greeting> greetings_;
  std::size_t open_ = 0;
};

}  // namespace weft::composite
