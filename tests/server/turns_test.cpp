// One client's requests must not hold up the others.

#include <gtest/gtest.h>

#include <algorithm>

#include "serve/desk.h"
#include "serve/question_queue.h"
#include "weft/error.h"

namespace weft::serve {
namespace {

struct Nowhere final : Link {
  void send_text(std::string) override {}
  void send_binary(std::string) override {}
};

constexpr std::string_view a_pick = R"({"type": "pick", "id": 1, "pixel": [0, 0]})";
constexpr std::string_view an_edit = R"({"type": "edit", "id": 2, "remove": 1})";

std::vector<ClientId> authors_of(const std::vector<Desk::Event>& events) {
  std::vector<ClientId> authors(events.size());
  std::ranges::transform(events, authors.begin(), &Desk::Event::client);
  return authors;
}

TEST(Desks, HandOutOneQuestionAClientAndDropThoseOfOneThatHasLeft) {
  Desk desk;
  auto first = desk.greet(std::make_shared<Nowhere>(), true);
  const auto second = desk.greet(std::make_shared<Nowhere>(), true);
  EXPECT_EQ(desk.wait({}).size(), 2);
  for (int pick = 0; pick < 100; ++pick) first->hear(a_pick);
  first->hear(an_edit);
  for (const auto text : {an_edit, an_edit, a_pick, an_edit}) second->hear(text);

  EXPECT_EQ(authors_of(desk.wait({})), (std::vector<ClientId>{1, 2, 2, 2}));
  EXPECT_EQ(authors_of(desk.wait(Clock::time_point::max())), (std::vector<ClientId>{1, 2}));
  first = nullptr;
  const auto last = desk.wait({});
  ASSERT_EQ(last.size(), 2);
  EXPECT_EQ(std::get<Message>(last[0].what).id, 2);
  EXPECT_TRUE(std::holds_alternative<Desk::Departure>(last[1].what));
}

TEST(Desks, RefuseQuestionsThatPileUpOverManyTurns) {
  Desk desk;
  const auto guest = desk.greet(std::make_shared<Nowhere>(), false);
  const std::string long_pick = std::string(a_pick) + std::string(100'000, ' ');
  const auto ask_too_fast = [&] {
    for (int turn = 0; turn < 200; ++turn) {
      guest->hear(long_pick);
      guest->hear(long_pick);
      std::ignore = desk.wait({});
    }
  };
  EXPECT_THROW(ask_too_fast(), Error);
}

TEST(QuestionQueues, AskOneAtATimeFromEachClientInTurn) {
  std::vector<int> asked;
  QuestionQueue::Reply open;
  QuestionQueue queue(
      [&](const Question& question, QuestionQueue::Reply reply) {
        if (question.terms.count == 21) throw Error("no");
        asked.push_back(question.terms.count);
        open = std::move(reply);
      },
      [] {});
  std::vector<int> failed;
  for (const int number : {10, 11, 12, 20, 21, 22, 30, 31})
    queue.add(number / 10, {{.count = number}}, [&, number](const Answer& answer) {
      if (answer.failure) failed.push_back(number);
    });

  for (int turn = 0; turn < 3; ++turn) queue.ask_next();
  EXPECT_EQ(asked, std::vector{10});
  for (int turn = 0; turn < 10; ++turn) {
    if (open) std::exchange(open, nullptr)({});
    if (asked.back() == 30) queue.forget(3);
    queue.ask_next();
  }
  EXPECT_EQ(asked, (std::vector{10, 20, 30, 11, 12, 22}));
  EXPECT_EQ(failed, std::vector{21});
}

}  // namespace
}  // namespace weft::serve
