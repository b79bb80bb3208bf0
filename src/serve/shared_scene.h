#pragma once

#include <deque>
#include <functional>

#include "serve/edits.h"
#include "weft/live.h"

namespace weft::serve {

/// The scene that all clients see, and the edits that the renderer has yet to accept.
///
/// Edits are tried all at once, so that a newer one cancels the work on an older. Only if that
/// fails are they tried one by one, to find whose fault it is.
class SharedScene {
 public:
  struct Outcome {
    std::optional<std::string> refusal;
    std::optional<LayerId> added;
  };
  using Verdict = std::function<void(const Outcome&)>;

  struct Trial {
    std::uint64_t revision;
    const Scene& scene;
  };

  explicit SharedScene(Scene scene);

  /// It has layers once is_open().
  [[nodiscard]] const Draft& accepted() const { return accepted_; }
  [[nodiscard]] bool is_open() const { return revision_ > 0; }
  /// Whether `status` is about accepted().
  [[nodiscard]] bool is_described_by(const Status& status) const {
    return is_open() && status.revision == revision_;
  }
  [[nodiscard]] bool is_trying() const { return !attempts_.empty() || must_show_; }

  void propose(message::Edit edit, Verdict verdict);

  /// Has the scene built again, as its data has changed.
  void renew() { must_show_ = true; }

  /// What the renderer should build now, if that has changed.
  [[nodiscard]] std::optional<Trial> next_trial();

  /// Takes the renderer's news. If a scene fails after it was accepted, this returns why, and the
  /// next trial goes back to the last that was finished. If the very first fails, it throws.
  [[nodiscard]] std::optional<std::string> hear(const Status& status);

  /// Calls the verdicts reached so far.
  void pronounce();

 private:
  struct Proposal {
    message::Edit edit;
    Verdict verdict;
    std::optional<LayerId> added;
  };
  struct Attempt {
    std::uint64_t revision;
    Draft draft;
    std::size_t edits;  // how many of `edits_` it includes
  };

  void decide(std::size_t edit, const std::optional<std::string>& refusal);
  void accept(const Status& status);

  std::vector<DataSpec> allowed_;
  Draft accepted_;
  std::uint64_t revision_ = 0;  // of `accepted_`
  std::optional<Draft> finished_;
  bool going_back_ = false;  // attempts begin from `finished_`
  std::deque<Proposal> edits_;
  std::deque<Attempt> attempts_;
  std::size_t suspects_ = 0;  // the first edits, which are tried one by one
  bool must_show_ = true;
  std::uint64_t last_revision_ = 0, failed_ = 0;
  LayerId last_id_ = 0;
  std::vector<std::function<void()>> verdicts_;
};

}  // namespace weft::serve
