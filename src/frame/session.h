#pragma once

#include <memory>
#include <string>

#include "core/device.h"
#include "core/error.h"
#include "core/trace.h"
#include "io/source.h"
#include "weft/renderer.h"

namespace weft {
namespace gpu {
class Share;
}

/// Where a rank's drawing and its caller tell each other of their times.
struct LoadBook {
  double caller_ms = 0;  ///< For the next frame.
  RankLoad last;
  bool is_interactive = false;  ///< Data must not migrate while the camera moves.
};

/// What all parts of one rank's renderer share.
struct Session {
  Communicator& ranks;  ///< This rank's group, which holds one whole copy of the data.
  Options options;
  Device device = fastest_cpu();
  double load_ms = 0;  ///< Spent reading data so far.
  bool loading = false;
  int spare_ranks = 0;  ///< The last ranks, which get no data as they only advect particles.
  /// If set: whether to give up the work under way. The ranks need not agree.
  std::function<bool()> is_outdated;
  /// This rank's part of a GPU, once it has one. All sessions of a rank have the same.
  std::shared_ptr<gpu::Share> gpu;
  /// The ranks of all groups, if there are several. Groups go their own ways inside Crew::run(), so
  /// it is not for collectives there.
  Communicator* world = nullptr;
  int groups = 1;
  /// Some open data lies in the caller's memory, of which no group could have a whole copy.
  bool has_borrowed_data = false;
  /// Copies of a session have the same.
  std::shared_ptr<LoadBook> load_book = std::make_shared<LoadBook>();

  [[nodiscard]] Communicator& all_ranks() const { return world ? *world : ranks; }
  [[nodiscard]] bool sorts_middle() const { return options.decomposition == "sort-middle"; }

  void note(std::string_view text) const {
    if (ranks.is_root() && options.on_note) options.on_note(text);
  }
  void announce(std::string_view task, double fraction) const {
    if (ranks.is_root() && options.on_progress) options.on_progress(task, fraction);
  }
  /// The same, but it throws if the work is outdated, as any failure on this rank would.
  void report(std::string_view task, double fraction) const {
    announce(task, fraction);
    if (is_outdated && is_outdated()) fail("cancelled");
  }
  /// The same, but it throws on all ranks or on none. Collective.
  void report_together(std::string_view task, double fraction) const {
    report(task, fraction);
    if (is_outdated) ranks.check_in();
  }
};

/// Counts its lifetime as time spent reading.
class Loading {
 public:
  explicit Loading(Session& session)
      : session_(session), was_loading_(std::exchange(session.loading, true)), span_("load") {}
  Loading(const Loading&) = delete;
  Loading& operator=(const Loading&) = delete;
  ~Loading() {
    session_.loading = was_loading_;
    session_.load_ms += span_.milliseconds();
  }

 private:
  Session& session_;
  bool was_loading_;
  TraceSpan span_;
};

}  // namespace weft
