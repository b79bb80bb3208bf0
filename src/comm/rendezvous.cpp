#include "comm/rendezvous.h"

#include <algorithm>
#include <utility>

#include "weft/error.h"

namespace weft {
namespace {

using StepClock = std::chrono::steady_clock;

/// A look makes MPI poll its network, and where ranks share a core, yield it.
constexpr std::chrono::milliseconds time_between_looks{1};
constexpr std::chrono::milliseconds time_for_answers{10};
/// Steps from a proposal to the meeting.
constexpr std::int64_t least_lead = 2, most_lead = 1 << 24;
/// In the place of a wish.
constexpr double leaving = -1;

}  // namespace

Rendezvous::Rendezvous(Communicator& ranks)
    : ranks_(ranks),
      channel_(ranks.open_channel()),
      lines_(ranks.is_root() ? ranks.size() : 1),
      lead_(least_lead) {
  if (!ranks.is_root()) listen(lines_[0], 0);
}

// Ranks may end after different numbers of steps.
Rendezvous::~Rendezvous() {
  const auto part = [&] {
    try {
      if (are_near_) std::ignore = ask_wish(leaving);
    } catch (const Error&) {
      are_near_ = false;  // Another rank has failed, and all have heard of it.
    }
  };
  part();
  if (!ranks_.is_root()) {
    while (!has_ended_) {
      await(lines_[0].hearing);
      hear(false);
      part();
    }
    await(lines_[0].saying);
    return;
  }
  if (appointed_) judge(false);
  for (int rank = 1; rank < ranks_.size(); ++rank) {
    Line& line = lines_[rank];
    for (Message* message : {&line.saying, &line.hearing, &line.judging}) await(*message);
    send(line.saying, rank, line.said = {Note::end});
  }
  for (Line& line : lines_) await(line.saying);
}

void Rendezvous::send(Message& message, int peer, Note& note) {
  message = {.peer = peer, .data = reinterpret_cast<std::byte*>(&note), .bytes = sizeof note};
  channel_->send(message);
}

void Rendezvous::listen(Line& line, int peer) {
  line.hearing = {
      .peer = peer, .data = reinterpret_cast<std::byte*>(&line.heard), .bytes = sizeof line.heard};
  channel_->receive(line.hearing);
}

void Rendezvous::await(Message& message) {
  for (const auto start = StepClock::now(); !channel_->done(message);)
    channel_->rest(StepClock::now() - start);
}

bool Rendezvous::ask_wish(double mine) {
  const double wish = ranks_.reduce(mine, Communicator::Reduction::min);
  are_near_ = wish >= static_cast<double>(Wish::near);
  return wish == static_cast<double>(Wish::meet);
}

bool Rendezvous::step(Wish wish) {
  if (ranks_.size() == 1) return wish == Wish::meet;
  ++step_;
  if (!are_near_) ranks_.is_root() ? lead(wish) : follow();
  return are_near_ && ask_wish(static_cast<double>(ranks_.is_root() ? wish : Wish::meet));
}

void Rendezvous::lead(Wish wish) {
  if (appointed_ == step_)
    judge(all_will_come());
  else if (!appointed_ && wish == Wish::meet)
    propose();
}

void Rendezvous::propose() {
  std::int64_t furthest = step_;
  for (Line& line : lines_) {
    for (Message* message : {&line.saying, &line.hearing, &line.judging})
      if (!channel_->done(*message)) return;
    furthest = std::max(furthest, line.heard.step);
  }
  appointed_ = furthest + lead_;
  for (int rank = 1; rank < ranks_.size(); ++rank) {
    listen(lines_[rank], rank);
    send(lines_[rank].saying, rank, lines_[rank].said = {Note::proposal, *appointed_});
  }
}

bool Rendezvous::all_will_come() {
  const auto start = StepClock::now();
  for (Line& line : std::span(lines_).subspan(1)) {
    while (!channel_->done(line.hearing)) {
      const auto waited = StepClock::now() - start;
      if (waited > time_for_answers) return false;
      channel_->rest(waited);
    }
    if (line.heard.kind != Note::yes) return false;
  }
  return true;
}

void Rendezvous::judge(bool meets) {
  for (int rank = 1; rank < ranks_.size(); ++rank)
    send(lines_[rank].judging, rank, lines_[rank].verdict = {meets ? Note::yes : Note::no});
  appointed_.reset();
  are_near_ = meets;
  lead_ = meets ? least_lead : std::min(4 * lead_, most_lead);
}

void Rendezvous::follow() {
  Message& hearing = lines_[0].hearing;
  if (const auto now = StepClock::now(); !has_ended_ && now >= next_look_) {
    next_look_ = now + time_between_looks;
    while (!has_ended_ && !appointed_ && channel_->done(hearing)) hear(true);
  }
  if (appointed_ != step_) return;
  await(hearing);
  hear(true);
}

// Proposals and verdicts alternate.
void Rendezvous::hear(bool can_come) {
  Line& line = lines_[0];
  const Note note = line.heard;
  has_ended_ = note.kind == Note::end;
  if (has_ended_) return;
  listen(line, 0);
  appointed_.reset();
  are_near_ = note.kind == Note::yes;
  if (note.kind != Note::proposal) return;
  if (can_come && note.step >= step_) appointed_ = note.step;
  await(line.saying);
  send(line.saying, 0, line.said = {appointed_ ? Note::yes : Note::no, step_});
}

}  // namespace weft
