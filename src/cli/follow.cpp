#include "cli/follow.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "cli/interruption.h"
#include "core/error.h"

namespace weft::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// One of a solver's ranks may still be writing a step when another has begun the next.
constexpr Clock::duration patience = 2s;
/// More than this is a fault of the scene, such as a misspelt field, rather than of the steps.
constexpr int most_broken_in_a_row = 3;

/// All ranks take the same turns: times and errors are agreed, and so is whatever a clock decides.
class Follower {
 public:
  Follower(Job& job, const StepWork& work) : job_(job), work_(work), interruption_(work.finish) {}

  void run() {
    look();
    start_as_asked();
    while (!on_any_rank(interruption_.happened())) {
      if (!take_next()) {
        const std::optional<double>& limit = job_.request().idle_limit;
        if (limit && on_any_rank(waited() >= *limit * 1s)) break;
        // A file system that a solver needs is asked less and less often.
        interruption_.sleep(std::clamp<Clock::duration>(waited() / 10, 50ms, 2s));
      }
      // Also after a step, as others may have been purged. The list may itself be half written.
      listed_ = attempt([&] { look(); });
    }
  }

  void report() const {
    if (made_ == 0 && !trouble_.empty()) throw Error(trouble_);
    if (!listed_)
      job_.note(trouble_);
    else if (!trouble_.empty() && next() != times_.end())
      job_.note(left_out(*next()));
    if (broken_ > 0) fail("{} of {} steps could not be read", broken_, broken_ + made_);
    if (made_ == 0) fail("no time step appeared");
  }

 private:
  [[nodiscard]] bool on_any_rank(bool mine) const {
    return job_.ranks().reduce(mine, Communicator::Reduction::max) > 0;
  }
  [[nodiscard]] Clock::duration waited() const { return Clock::now() - last_progress_; }
  [[nodiscard]] std::vector<double>::const_iterator next() const {
    return std::ranges::upper_bound(times_, done_);
  }

  [[nodiscard]] std::string left_out(double time) const {
    return fmt::format("time {} is left out: {}", time, trouble_);
  }

  void start_as_asked() {
    const TimeChoice& start = job_.request().scene.time;
    if (start.kind == TimeChoice::Kind::value)
      done_ = std::nextafter(start.value, all_values[0]);
    else if (start.kind == TimeChoice::Kind::last && times_.size() > 1)
      done_ = times_.end()[-2];
  }

  /// Whether `work` succeeded.
  bool attempt(const std::function<void()>& work) {
    try {
      work();
      return true;
    } catch (const UsageError&) {
      throw;
    } catch (const Error& error) {
      trouble_ = error.what();
      return false;
    }
  }

  void look() {
    whole_ = job_->refresh(job_.request().scene);
    times_ = job_->times(job_.request().scene);
  }

  void make(double time) {
    if (!std::ranges::binary_search(whole_, time))
      fail("not all files of time {} are written whole", time);
    job_.begin(fmt::format("making the picture of time {}", time));
    work_.make(time);
  }

  /// Whether it got past a step.
  bool take_next() {
    if (!listed_ || next() == times_.end()) {
      job_.begin(made_ == 0 ? "waiting for the first step"
                            : fmt::format("waiting for the step after time {}", done_));
      return false;
    }
    const double time = *next();
    if (!attempt([&] { make(time); })) return give_up_on(time);
    work_.keep();
    ++made_;
    broken_in_a_row_ = 0;
    pass(time);
    return true;
  }

  /// Whether the step has failed for long enough with a later one there.
  bool give_up_on(double time) {
    job_.begin(
        fmt::format("waiting for time {}: {}", time, trouble_.substr(0, trouble_.find('\n'))));
    if (whole_.empty() || time >= whole_.back()) return false;
    if (std::exchange(overtaken_, time) != time) overtaken_at_ = Clock::now();
    last_progress_ = Clock::now();  // With later steps there, this is not idling.
    if (!on_any_rank(last_progress_ - overtaken_at_ >= patience)) return false;
    if (++broken_in_a_row_ == most_broken_in_a_row) throw Error(trouble_);
    job_.warn(left_out(time));
    ++broken_;
    pass(time);
    return true;
  }

  void pass(double time) {
    done_ = time;
    trouble_.clear();
    last_progress_ = Clock::now();
  }

  Job& job_;
  const StepWork& work_;
  Interruption interruption_;
  std::vector<double> times_;
  std::vector<double> whole_;  // all but a last one that is being written
  bool listed_ = true;
  double done_ = all_values[0];
  std::string trouble_;              // why the step after `done_` cannot be had
  std::optional<double> overtaken_;  // the step that last failed with a later one there
  Clock::time_point overtaken_at_;
  Clock::time_point last_progress_ = Clock::now();
  std::size_t made_ = 0;
  std::size_t broken_ = 0;
  int broken_in_a_row_ = 0;
};

}  // namespace

void follow(Job& job, const StepWork& work) {
  Follower follower(job, work);
  try {
    follower.run();
  } catch (const Error&) {
    work.finish();
    throw;
  }
  work.finish();
  follower.report();
}

}  // namespace weft::cli
