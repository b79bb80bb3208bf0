#pragma once

#include <condition_variable>
#include <functional>
#include <optional>
#include <thread>

#include "serve/frame.h"
#include "serve/outlet.h"
#include "stream/lossy_encoder.h"
#include "stream/tile_encoder.h"

namespace weft::serve {

/// Codes and sends one client's frames on a thread of its own. Of its three frames, one is being
/// drawn, one coded, and one may wait in between until a newer takes its place.
class FrameCoder {
 public:
  /// `on_room` is called when has_room() may have changed.
  FrameCoder(Outlet& outlet, std::function<void()> on_room);

  [[nodiscard]] Frame& drawing() { return drawing_; }
  void submit();
  /// Whether a frame begun now would not have to wait for coder, link or decoder.
  [[nodiscard]] bool has_room();
  /// Whether a frame in motion is being coded.
  [[nodiscard]] bool is_busy();

 private:
  void work(const std::stop_token& stop);
  void send(const Frame& frame);
  void code_eye(const Frame& frame, int eye, stream::Bytes& bytes, std::vector<Part>& parts);
  [[nodiscard]] bool code_stickers(const Frame& frame, stream::Bytes& bytes,
                                   std::vector<Part>& parts);

  Outlet& outlet_;
  std::function<void()> on_room_;
  Frame drawing_;

  std::mutex mutex_;
  std::condition_variable_any submitted_;
  Frame waiting_;
  bool is_waiting_ = false;
  std::size_t bytes_coming_ = 0;

  // The thread's own.
  Frame coding_;
  std::optional<stream::TileEncoder> tiles_;
  std::unique_ptr<stream::LossyEncoder> lossy_;
  bool h264_wanted_ = false, is_h264_ = false;
  Stickers stickers_shown_;  // the client has those of them that do not turn; null if unsure
  std::optional<Camera> turned_for_;  // and the others too, for this camera
  std::int64_t frames_ = 0;
  std::size_t last_bytes_ = 1, nearness_bytes_ = 0;
  std::jthread thread_;
};

}  // namespace weft::serve
