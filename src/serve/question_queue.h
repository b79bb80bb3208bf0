#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <map>

#include "serve/questions.h"

namespace weft::serve {

/// Questions that wait for the thread that builds. That gets one at a time, from each client in
/// turn, so that an edit waits behind one at most.
class QuestionQueue {
 public:
  using Reply = std::function<void(Answer)>;
  /// Sees to it that the reply is called later, on any thread, or throws.
  using Ask = std::function<void(const Question&, Reply)>;

  /// `on_room` is called after each reply, on its thread, perhaps when the queue is no more.
  QuestionQueue(Ask ask, std::function<void()> on_room)
      : ask_(std::move(ask)), on_room_(std::move(on_room)) {}

  void add(ClientId client, Question question, Reply reply);
  /// Drops the client's questions that have not been asked.
  void forget(ClientId client) { waiting_.erase(client); }
  /// Unless one is still unanswered.
  void ask_next();

 private:
  struct Waiting {
    Question question;
    Reply reply;
  };

  Ask ask_;
  std::function<void()> on_room_;
  std::map<ClientId, std::deque<Waiting>> waiting_;  // none is empty
  ClientId last_served_ = 0;
  std::shared_ptr<std::atomic<bool>> busy_ = std::make_shared<std::atomic<bool>>();
};

}  // namespace weft::serve
