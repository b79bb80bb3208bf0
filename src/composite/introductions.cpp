#include "composite/introductions.h"

#include <algorithm>

namespace weft::composite {

void Introductions::begin(const Pass& pass, std::span<Presence> presences) {
  using State = Greeting::State;
  schedule_.clear();
  greetings_.clear();
  pass.strategy.plan(*pass.place_of(post_.rank()), schedule_);
  for (const Transfer& transfer : schedule_) {
    if (transfer.layers.count() > 1 || pass.turns_of(transfer.region).count() == 0) continue;
    const bool outgoing = transfer.direction == Transfer::Direction::send;
    greetings_.push_back(
        {pass.layer(transfer.peer).rank, outgoing, outgoing ? State::unsent : State::under_way});
  }
  const auto link = [](const Greeting& one) { return std::pair(one.peer, one.outgoing); };
  std::ranges::sort(greetings_, {}, link);
  const auto same = [&](const Greeting& a, const Greeting& b) { return link(a) == link(b); };
  greetings_.erase(std::unique(greetings_.begin(), greetings_.end(), same), greetings_.end());

  for (auto& [peer, outgoing, state, message] : greetings_) {
    Presence& presence = presences[outgoing ? post_.rank() : peer];
    message = {peer, tag_, reinterpret_cast<std::byte*>(&presence), sizeof presence};
    if (!outgoing) post_.receive(message);
  }
  open_ = greetings_.size();
}

bool Introductions::advance(Traffic& sent) {
  using State = Greeting::State;
  bool moved = false;
  for (auto& [peer, outgoing, state, message] : greetings_) {
    if (state == State::unsent && post_.may_send(peer)) {
      post_.send(message, sent);
      state = State::under_way;
      moved = true;
    }
    if (state != State::under_way || !post_.done(message)) continue;
    state = State::done;
    --open_;
    moved = true;
  }
  return moved;
}

void Introductions::list_awaited(std::vector<int>& ranks) {
  for (const Greeting& greeting : greetings_)
    if (greeting.state == Greeting::State::under_way) ranks.push_back(greeting.peer);
}

}  // namespace weft::composite
