#pragma once

#include <array>
#include <functional>
#include <future>
#include <mutex>

#include "cli/console.h"
#include "cli/outputs.h"
#include "cli/shot_list.h"
#include "weft/movie.h"
#include "weft/picture_file.h"

namespace weft::cli {

/// Takes rank 0's pictures to their files or their movies, and prints the names. A strip is
/// written while the next is drawn, so a failure shows at a later call.
class Recorder {
 public:
  /// Has `names` for each output. Throws if one could not be written.
  Recorder(const Request& request, const ShotList& shots, const std::vector<ResultNames>& names,
           Console& console);

  /// Takes a frame's pieces in order, and may be given the first again to start it anew. The
  /// `last` picture has nothing to overlap with.
  void add(std::size_t piece, const Picture& picture, bool last);
  /// After a frame's last piece: all its files appear. After finish(), frames are dropped.
  void keep();
  /// May be called twice, and from any thread. Before the first frame is kept it does nothing.
  void finish();

 private:
  /// Where an output goes. Only the work that is queued touches it.
  struct Target {
    ResultNames names;
    std::unique_ptr<PictureFile> file;
    std::unique_ptr<Movie> movie;
    std::vector<Rgba8> frame;  ///< For the movie.
  };

  /// Runs `work` on another thread, unless what was queued before it fails.
  void queue(std::function<void()> work);
  void wait() const;
  void write(const ShotList::Piece& piece, const Picture& rows, std::size_t frame);
  void commit(std::size_t frame);

  const Request& request_;
  const ShotList& shots_;
  Console& console_;
  std::vector<Target> targets_;
  std::mutex mutex_;
  std::size_t kept_ = 0;
  bool finished_ = false;
  std::array<std::vector<Rgba8>, 2> strips_;  // by slot
  std::vector<Rgba8> rows_;                   // being written
  std::shared_future<void> writing_;          // last, as it uses the others until it is destroyed
};

}  // namespace weft::cli
