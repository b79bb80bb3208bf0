#include "serve/shared_scene.h"

#include <algorithm>
#include <utility>

#include "scene/scene_data.h"
#include "weft/error.h"

namespace weft::serve {

SharedScene::SharedScene(Scene scene) : allowed_(data_of(scene)), accepted_{std::move(scene)} {}

void SharedScene::propose(message::Edit edit, Verdict verdict) {
  edits_.push_back({std::move(edit), std::move(verdict)});
}

void SharedScene::decide(std::size_t edit, const std::optional<std::string>& refusal) {
  verdicts_.emplace_back(
      std::bind_front(std::move(edits_[edit].verdict), Outcome{refusal, edits_[edit].added}));
  edits_.erase(edits_.begin() + static_cast<std::ptrdiff_t>(edit));
  if (edit < suspects_) --suspects_;
}

void SharedScene::pronounce() {
  for (const auto& verdict : std::exchange(verdicts_, {})) verdict();
}

std::optional<SharedScene::Trial> SharedScene::next_trial() {
  const std::size_t tried = attempts_.empty() ? 0 : attempts_.back().edits;
  const auto may_try = [&](std::size_t edit) {
    return is_open() && edit < edits_.size() && (suspects_ == 0 || edit == 0);
  };
  if (!must_show_ && !may_try(tried)) return std::nullopt;

  const Draft& start = going_back_ ? *finished_ : accepted_;
  Attempt attempt{0, attempts_.empty() ? start : attempts_.back().draft, tried};
  attempt.draft.last_id = last_id_;
  while (may_try(attempt.edits)) {
    try {
      Proposal& proposal = edits_[attempt.edits];
      attempt.draft = edited(attempt.draft, proposal.edit, allowed_);
      if (proposal.edit.kind == message::Edit::Kind::add) proposal.added = attempt.draft.last_id;
      ++attempt.edits;
    } catch (const std::exception& error) {
      decide(attempt.edits, error.what());
    }
  }
  if (!std::exchange(must_show_, false) && attempt.edits == tried) return std::nullopt;
  last_id_ = attempt.draft.last_id;
  attempt.revision = ++last_revision_;
  return Trial{last_revision_, attempts_.emplace_back(std::move(attempt)).draft.scene};
}

void SharedScene::accept(const Status& status) {
  const auto attempt = std::ranges::find(attempts_, status.revision, &Attempt::revision);
  if (attempt == attempts_.end()) return;
  const std::size_t edits = attempt->edits;
  accepted_ = std::move(attempt->draft);
  if (!is_open()) {
    accepted_.set_layers(status.layers);
    last_id_ = accepted_.last_id;
  }
  revision_ = status.revision;
  going_back_ = false;
  attempts_.erase(attempts_.begin(), attempt + 1);
  for (Attempt& later : attempts_) later.edits -= edits;
  for (std::size_t edit = 0; edit < edits; ++edit) decide(0, std::nullopt);
}

std::optional<std::string> SharedScene::hear(const Status& status) {
  if (failed_ == last_revision_) return std::nullopt;
  if (!status.failure || status.revision != last_revision_) accept(status);
  if (status.finished && is_described_by(status)) finished_ = accepted_;
  if (!status.failure) return std::nullopt;

  const std::size_t blamed = attempts_.empty() ? 0 : attempts_.back().edits;
  attempts_.clear();
  failed_ = last_revision_;
  must_show_ = true;
  if (blamed == 1) decide(0, status.failure);
  if (blamed > 1) suspects_ = blamed;
  if (blamed > 0) return std::nullopt;
  if (last_revision_ == 1) throw Error(*status.failure);
  // With nothing to go back to, as when files have been deleted, an edit may yet mend the scene.
  must_show_ = going_back_ = !going_back_ && finished_ && finished_->scene != accepted_.scene;
  return status.failure;
}

}  // namespace weft::serve
