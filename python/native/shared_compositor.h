#pragma once

#include <pybind11/pybind11.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "weft/compositor.h"
#include "weft/error.h"

namespace weft::python {

namespace py = pybind11;

/// A Compositor that Python may call from any thread and close at any time. It owns its started
/// frames and what they borrow, so the order in which Python collects objects does not matter.
///
/// The GIL is never held inside the compositor, whose threads need it for a custom operator.
class SharedCompositor {
 public:
  using Ticket = std::int64_t;

  SharedCompositor(std::shared_ptr<Communicator> ranks, const CompositorOptions& options) {
    const py::gil_scoped_release unlocked;
    open_ = std::make_unique<Open>(std::move(ranks), options);
  }

  /// Runs `work(Compositor&)`.
  template <class Work>
  auto with_compositor(const Work& work) {
    return with_open([&](Open& open) { return work(open.compositor); });
  }

  /// Keeps the frame that `begin(Compositor&)` starts, and `borrowed`, until it is finished.
  template <class Begin>
  Ticket start(const py::object& borrowed, const Begin& begin) {
    const Ticket ticket = next_ticket_++;
    with_open([&](Open& open) { open.frames.emplace(ticket, Started{begin(open.compositor)}); });
    borrowed_[py::int_(ticket)] = borrowed;
    return ticket;
  }

  bool ready(Ticket ticket) {
    return with_open([&](Open& open) { return open.find(ticket).frame.ready(); });
  }

  /// Ctrl-C ends the wait, and leaves the frame started.
  Composite finish(Ticket ticket) {
    const auto wait = [&](Open& open) {
      Started& started = open.find(ticket);
      started.given_up = !started.frame.wait(0.1);
      return !started.given_up;
    };
    while (!with_open(wait))
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();

    const py::object borrowed = borrowed_.attr("pop")(ticket, py::none());
    return with_open([&](Open& open) {
      PendingComposite frame = std::move(open.find(ticket).frame);
      open.frames.erase(ticket);
      Composite done = frame.finish();
      open.statistics = done.statistics();
      return done;
    });
  }

  /// Of the frame that was finished last.
  CompositeStatistics statistics() {
    return with_open([](Open& open) { return open.statistics; });
  }

  /// Waits for the started frames. If the user has given up on one, nothing can be freed without
  /// waiting for it after all, so everything is left to the end of the process.
  void close() {
    bool abandoned = false;
    {
      const py::gil_scoped_release unlocked;
      const std::scoped_lock lock(mutex_);
      abandoned = open_ && std::ranges::any_of(open_->frames, [](const auto& entry) {
                    return entry.second.given_up && !entry.second.frame.ready();
                  });
      if (abandoned) std::ignore = open_.release();
      open_.reset();
    }
    if (abandoned) borrowed_.inc_ref();
    borrowed_ = py::dict();
  }

 private:
  struct Started {
    PendingComposite frame;
    bool given_up = false;  ///< The last wait for it ended before it was ready.
  };

  struct Open {
    Open(std::shared_ptr<Communicator> communicator, const CompositorOptions& options)
        : ranks(std::move(communicator)), compositor(*ranks, options) {}

    Started& find(Ticket ticket) {
      const auto found = frames.find(ticket);
      if (found == frames.end()) throw Error("this frame has been finished already");
      return found->second;
    }

    std::shared_ptr<Communicator> ranks;
    Compositor compositor;
    std::map<Ticket, Started> frames;
    CompositeStatistics statistics;
  };

  template <class Work>
  std::invoke_result_t<Work, Open&> with_open(const Work& work) {
    const py::gil_scoped_release unlocked;
    const std::scoped_lock lock(mutex_);
    if (!open_) throw Error("the compositor is closed");
    return work(*open_);
  }

  // The GIL guards these two, and the mutex `open_`.
  py::dict borrowed_;
  Ticket next_ticket_ = 0;
  std::mutex mutex_;
  std::unique_ptr<Open> open_;
};

}  // namespace weft::python
