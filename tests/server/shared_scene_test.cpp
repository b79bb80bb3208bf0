#include "serve/shared_scene.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "weft/error.h"

namespace weft::serve {
namespace {

using message::Edit;

/// Stands in for a renderer that refuses the colour "unknown" at once, and "damaged" after a while.
class Editing : public testing::Test {
 protected:
  void propose(Edit::Kind kind, std::optional<LayerId> layer, std::string json) {
    shared.propose({kind, layer, std::move(json)},
                   [this, place = outcomes.size()](const auto& its) { outcomes[place] = its; });
    outcomes.emplace_back();
  }
  void add(const std::string& color) {
    propose(Edit::Kind::add, std::nullopt, R"({"type": "slice", "color": ")" + color + "\"}");
  }

  void show() {
    if (const auto trial = shared.next_trial()) {
      shown = trial->scene, revision = trial->revision;
      status.finished = false, status.failure.reset();
    }
    shared.pronounce();
  }
  void build() {
    const auto uses = [&](std::string_view color) {
      return shown.layers &&
             std::ranges::count(*shown.layers, color, [](auto& l) { return l.color.field; }) > 0;
    };
    if (uses("unknown") || (uses("damaged") && status.revision == revision))
      status.failure = "no";
    else if (std::exchange(status.revision, revision) == revision)
      status.finished = true;
    if (status.revision == revision) status.layers = shown.layers.value_or(std::vector<Layer>(1));
    late_failures += shared.hear(status).has_value();
    EXPECT_TRUE(!shared.is_described_by(status) || shared.accepted().scene.layers == status.layers);
  }
  void settle() {
    for (int round = 0; round < 200; ++round) show(), build();
  }
  [[nodiscard]] std::vector<std::string> colors() const {
    std::vector<std::string> names;
    for (const Layer& layer : *shared.accepted().scene.layers) names.push_back(layer.color.field);
    return names;
  }

  SharedScene shared{Scene{{"demo"}}};
  Scene shown;
  std::uint64_t revision = 0;
  Status status;
  std::vector<std::optional<SharedScene::Outcome>> outcomes;
  int late_failures = 0;
};

TEST_F(Editing, RefusesJustTheBadEditsHoweverTheyOverlap) {
  std::mt19937 random(11);
  std::vector<std::string> proposed, kept{""};
  while (proposed.size() < 60) {
    const auto choice = random() % 8;
    if (choice < 2) show();
    if (choice == 2) show(), build();
    if (choice < 3) continue;
    proposed.push_back(choice == 3 ? "unknown" : "f" + std::to_string(proposed.size()));
    add(proposed.back());
    if (choice != 3) kept.push_back(proposed.back());
  }
  settle();
  EXPECT_EQ(colors(), kept);
  EXPECT_EQ(shown, shared.accepted().scene);
  EXPECT_EQ(late_failures, 0);
  for (std::size_t edit = 0; edit < proposed.size(); ++edit) {
    ASSERT_EQ(outcomes[edit].value().refusal.has_value(), proposed[edit] == "unknown");
    if (outcomes[edit]->refusal) continue;
    EXPECT_EQ(colors()[shared.accepted().index_of(outcomes[edit]->added.value())], proposed[edit]);
  }
}

TEST_F(Editing, GoesBackToTheLastFinishedSceneAfterALateFailure) {
  add("p");
  settle();
  add("damaged");
  settle();
  EXPECT_EQ(late_failures, 1);
  EXPECT_EQ(colors(), (std::vector<std::string>{"", "p"}));
  EXPECT_TRUE(status.finished && shared.is_described_by(status));
}

TEST_F(Editing, NamesNoOtherDataAndNoMissingLayer) {
  settle();
  const Scene before = shared.accepted().scene;
  propose(Edit::Kind::set, std::nullopt, R"({"data": "other.nrrd"})");
  propose(Edit::Kind::set, std::nullopt, R"({"data": {"path": "demo", "offset": 1}})");
  propose(Edit::Kind::set, std::nullopt, R"({"layers": [{"data": "other.nrrd"}]})");
  propose(Edit::Kind::set, std::nullopt, R"({"layers": null})");
  propose(Edit::Kind::set, 1, R"({"data": "other.nrrd"})");
  propose(Edit::Kind::set, 1, R"({"opacity": 7})");
  propose(Edit::Kind::add, std::nullopt, R"({"data": "other.nrrd"})");
  propose(Edit::Kind::remove, 99, "");
  settle();
  for (const auto& outcome : outcomes) EXPECT_TRUE(outcome.value().refusal);
  EXPECT_EQ(shared.accepted().scene, before);
}

TEST(FirstScene, EndsTheServerIfItFails) {
  SharedScene shared(Scene{{"demo"}});
  ASSERT_TRUE(shared.next_trial());
  EXPECT_THROW(std::ignore = shared.hear({.failure = "no"}), Error);
}

}  // namespace
}  // namespace weft::serve
