#pragma once

#include <future>
#include <mutex>

#include "cli/console.h"
#include "cli/outputs.h"
#include "weft/movie.h"

namespace weft::cli {

/// Takes rank 0's pictures to their files or their movie, and prints the names. A picture is
/// written while the next is drawn, so a failure shows at the next call.
class Recorder {
 public:
  /// Throws if the output could not be written.
  Recorder(const Request& request, ResultNames names, Console& console);

  /// The `last` picture has nothing to overlap with. After finish(), pictures are dropped.
  void add(const Picture& picture, bool last);
  /// May be called twice, and from any thread. Before the first picture it does nothing.
  void finish();

 private:
  void write(const Picture& picture, std::size_t number);

  ResultNames names_;
  Console& console_;
  std::unique_ptr<Movie> movie_;
  std::mutex mutex_;
  std::size_t added_ = 0;
  bool finished_ = false;
  std::vector<Rgba8> pixels_;
  std::future<void> writing_;  // last, as it uses the others until it is destroyed
};

}  // namespace weft::cli
