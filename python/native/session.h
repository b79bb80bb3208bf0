#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "keywords.h"
#include "weft/input_files.h"
#include "weft/same_scene.h"
#include "weft/situ.h"

namespace weft::python {

/// Lets Python's exceptions, Ctrl-C among them, end a call that runs without the GIL.
class Interruptions {
 public:
  /// Runs `work` without the GIL. Where an exception of Python's made it fail, that is raised.
  void run(const std::function<void()>& work) {
    caller_ = std::this_thread::get_id();
    next_look_ = Clock::now() + between_looks;
    try {
      const py::gil_scoped_release unlocked;
      work();
    } catch (...) {
      if (!interrupted_) throw;
    }
    if (interrupted_.exchange(false)) std::rethrow_exception(std::exchange(raised_, nullptr));
  }

  /// From any thread. Only the caller's can run signal handlers.
  void throw_if_signalled() {
    if (interrupted_) throw Error("interrupted");
    if (std::this_thread::get_id() != caller_ || Clock::now() < next_look_) return;
    next_look_ = Clock::now() + between_looks;
    call_python([] {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    });
  }

  /// The other ranks get what `call` raises as an Error.
  void call_python(const std::function<void()>& call) {
    const py::gil_scoped_acquire locked;
    try {
      call();
    } catch (const py::error_already_set& error) {
      raised_ = std::current_exception();
      interrupted_ = true;
      throw Error("a rank raised " + std::string(py::repr(error.value())));
    }
  }

 private:
  using Clock = std::chrono::steady_clock;
  // Another Python thread may keep the GIL for 5 ms.
  static constexpr std::chrono::milliseconds between_looks{100};

  std::atomic<std::thread::id> caller_;
  Clock::time_point next_look_;
  std::atomic<bool> interrupted_ = false;
  std::exception_ptr raised_;
};

/// A Renderer or a Situ that is made on first use, and again once a file that it read has changed.
template <class Engine>
class Fresh {
 public:
  /// Collective. Without `may_renew` it keeps what it has loaded.
  Engine& for_use(Communicator& ranks, const Options& options, bool may_renew) {
    if (engine_ && may_renew && ranks.reduce(watch_->changed(), Communicator::Reduction::max) > 0)
      forget();
    if (!engine_) {
      watch_.emplace();
      engine_.emplace(ranks, options);
      ++generation_;
    }
    watch_->listen(true);
    return *engine_;
  }

  /// What other renderers read from now on is not its concern.
  void rest() {
    if (watch_) watch_->listen(false);
  }

  void forget() { engine_.reset(); }
  [[nodiscard]] Engine* get() { return engine_ ? &*engine_ : nullptr; }
  [[nodiscard]] int generation() const { return generation_; }

 private:
  std::optional<InputWatch> watch_;
  std::optional<Engine> engine_;
  int generation_ = 0;
};

/// What stands behind a Python Renderer or Situ, which sees to it that calls come one at a time.
/// Scenes that name held data go to a Situ, and the others to a Renderer.
class Session {
 public:
  Session(std::shared_ptr<Communicator> ranks, Options options)
      : ranks_(std::move(ranks)), options_(std::move(options)) {
    options_.on_progress = [this](auto, auto) { interruptions.throw_if_signalled(); };
    options_.on_note = [this](std::string_view note) {
      const std::lock_guard lock(notes_mutex_);
      notes_.emplace_back(note);
    };
  }

  // These four are collective.

  /// It comes first, since the scene decides between the Situ and the Renderer.
  void require_same(const Scene& scene) {
    interruptions.run([&] { require_same_scene(*ranks_, scene); });
  }

  void with_situ(const std::function<void(Situ&)>& work) {
    interruptions.run([&] {
      const int before = situ_.generation();
      Situ& situ = situ_.for_use(*ranks_, options_, !serving);
      if (situ_.generation() != before)
        for (const auto& [name, data] : held_) situ.hold(name, data);
      situ.set_time(time);
      if (std::exchange(keep_view, false)) situ.keep_view();
      last_was_situ_ = true;
      work(situ);
      situ_.rest();
    });
  }

  /// Work that only `glances` loads nothing that stays, and leaves what is loaded alone.
  void with_renderer(const Scene& scene, const std::function<void(Renderer&)>& work,
                     bool glances = false) {
    require_same(scene);
    if (names_held_data(scene)) return with_situ([&](Situ& situ) { situ.with_renderer(work); });
    interruptions.run([&] {
      if (!glances) {
        // Else every file of a long loop would be looked at again for each picture.
        std::vector<DataSpec> data = data_of(scene);
        if (std::ranges::find_first_of(data, data_) == data.end()) renderer_.forget();
        data_ = std::move(data);
        last_was_situ_ = false;
      }
      work(renderer_.for_use(*ranks_, options_, true));
      // In a series, the next step is being read.
      if (scene.time.kind != TimeChoice::Kind::all) renderer_.rest();
    });
  }

  [[nodiscard]] std::vector<RankLoad> loads() {
    std::vector<RankLoad> loads;
    interruptions.run([&] {
      if (last_was_situ_ && situ_.get())
        loads = situ_.get()->loads();
      else if (renderer_.get())
        loads = renderer_.get()->loads();
    });
    return loads;
  }

  [[nodiscard]] static bool names_held_data(const Scene& scene) {
    return std::ranges::any_of(data_of(scene), is_held, &DataSpec::path);
  }

  void hold(const std::string& name, Held data) {
    if (situ_.get()) situ_.get()->hold(name, data);
    held_[name] = std::move(data);
  }

  void release(const std::string& name) {
    if (held_.erase(name) > 0 && situ_.get()) situ_.get()->release(name);
  }

  /// Null unless it serves.
  [[nodiscard]] Situ* server() { return serving ? situ_.get() : nullptr; }

  [[nodiscard]] std::vector<std::string> take_notes() {
    const std::lock_guard lock(notes_mutex_);
    return std::exchange(notes_, {});
  }

  void close() {
    interruptions.run([&] {
      renderer_.forget();
      situ_.forget();
    });
    serving = false;
  }

  Interruptions interruptions;
  std::optional<double> time;
  double caller_ms = 0;    ///< Until the Renderer has been told.
  bool keep_view = false;  ///< Until the Situ has been told.
  bool serving = false;

 private:
  std::shared_ptr<Communicator> ranks_;
  Options options_;
  std::mutex notes_mutex_;
  std::vector<std::string> notes_;
  std::map<std::string, Held> held_;
  std::vector<DataSpec> data_;  // of the Renderer's last scene
  bool last_was_situ_ = false;
  Fresh<Renderer> renderer_;
  Fresh<Situ> situ_;
};

}  // namespace weft::python
