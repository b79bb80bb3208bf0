#pragma once

#include <utility>

#include "core/trace.h"
#include "weft/compositor.h"

namespace weft::composite {

/// Charges the time that the compositor spends on a frame to its phases, and puts them on the
/// trace.
class Ledger {
 public:
  using Phase = CompositeStatistics::Phase;

  /// Charges its own lifetime to another phase than the stage.
  class Work {
   public:
    Work(Ledger& ledger, Phase& phase, const char* name)
        : ledger_(ledger), before_(ledger.switch_to(&phase)), span_(name) {}
    ~Work() { ledger_.switch_to(before_); }

   private:
    Ledger& ledger_;
    Phase* before_;
    TraceSpan span_;
  };

  void open(CompositeStatistics& statistics) {
    statistics_ = &statistics;
    resume();
  }
  void close() {
    end_stage();
    switch_to(nullptr);
  }
  [[nodiscard]] CompositeStatistics& statistics() const { return *statistics_; }

  /// From now on, time goes to `phase` unless there is Work.
  void begin_stage(Phase& phase, const char* name) {
    if (&phase == phase_) return;
    end_stage();
    switch_to(&phase);
    stage_name_ = name;
    stage_begin_ = Trace::Clock::now();
  }

  /// What the caller does between its calls is not charged.
  void pause() { switch_to(phase_); }
  void resume() { since_ = Trace::Clock::now(); }

 private:
  Phase* switch_to(Phase* phase) {
    const auto before = std::exchange(since_, Trace::Clock::now());
    const double ms = std::chrono::duration<double, std::milli>(since_ - before).count();
    if (phase_) {
      phase_->ms += ms;
      statistics_->total_ms += ms;
    }
    return std::exchange(phase_, phase);
  }
  void end_stage() {
    if (stage_name_) Trace::record(std::exchange(stage_name_, nullptr), stage_begin_);
  }

  CompositeStatistics* statistics_ = nullptr;
  Phase* phase_ = nullptr;
  Trace::Clock::time_point since_;
  const char* stage_name_ = nullptr;
  Trace::Clock::time_point stage_begin_;
};

}  // namespace weft::composite
