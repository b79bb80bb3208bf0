#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "serve/outlet.h"
#include "serve/wall_frame.h"

namespace weft::serve {

/// Codes and sends one window's frames on a thread of its own, all of them and in order. The frame
/// lock sees to it that few wait.
class ScreenCoder {
 public:
  ScreenCoder(Outlet& outlet, Extent size);

  void submit(const WallFacts& facts, WallPixels pixels);

 private:
  struct Job {
    WallFacts facts;
    WallPixels pixels;
  };

  void work(const std::stop_token& stop);

  Outlet& outlet_;
  const Extent size_;
  std::mutex mutex_;
  std::condition_variable_any submitted_;
  std::deque<Job> jobs_;
  std::jthread thread_;
};

}  // namespace weft::serve
