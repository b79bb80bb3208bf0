#include "serve/question_queue.h"

namespace weft::serve {

void QuestionQueue::add(ClientId client, Question question, Reply reply) {
  waiting_[client].push_back({std::move(question), std::move(reply)});
}

void QuestionQueue::ask_next() {
  if (waiting_.empty() || busy_->exchange(true)) return;
  auto turn = waiting_.upper_bound(last_served_);
  if (turn == waiting_.end()) turn = waiting_.begin();
  last_served_ = turn->first;
  Waiting next = std::move(turn->second.front());
  turn->second.pop_front();
  if (turn->second.empty()) waiting_.erase(turn);

  const Reply finish = [reply = std::move(next.reply), busy = busy_,
                        on_room = on_room_](Answer answer) {
    reply(std::move(answer));
    *busy = false;
    on_room();
  };
  try {
    ask_(next.question, finish);
  } catch (const std::exception& error) {
    finish({.failure = error.what()});
  }
}

}  // namespace weft::serve
