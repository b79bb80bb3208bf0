#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "serve/link.h"
#include "stream/frame.h"
#include "stream/pacer.h"

namespace weft::serve {

using Clock = std::chrono::steady_clock;

/// All that goes to one client. Parcels leave in chunks, no faster than the link takes them, so
/// that a new frame never waits behind old bytes. Any thread may call.
class Outlet {
 public:
  using Duration = stream::Pacer::Duration;
  /// Pictures, saved or of a wall's screen, are never dropped and need no `shown`.
  enum class Cargo { frame_in_motion, frame_at_rest, picture };

  struct Parcel {
    Cargo cargo;
    std::string header;
    stream::Bytes parts;
    std::int64_t frame = 0;  ///< Its number, if it is one.
  };

  struct LinkFigures {
    double bits_a_second;
    Duration round_trip;
  };

  explicit Outlet(std::shared_ptr<Link> link) : link_(std::move(link)) {}

  void say(std::string text) { link_->send_text(std::move(text)); }
  /// A frame drops the rest of one at rest.
  void send(Parcel parcel);
  void drop_frame_at_rest();

  // The client's answers.
  void received(std::uint64_t bytes);
  void shown(std::int64_t frame, Duration decoding);

  /// Whether link and decoder could take a frame begun now, after `coming` more bytes.
  [[nodiscard]] bool has_room_for_frame(std::size_t coming);
  [[nodiscard]] int pictures_waiting();
  [[nodiscard]] stream::Pacer::Plan plan(Extent wanted);
  void made(Extent size, Duration drawing, Duration coding, std::size_t bytes);
  [[nodiscard]] LinkFigures figures();

 private:
  struct Leaving {
    Parcel parcel;  // its header begins with its length
    std::uint32_t number;
    std::size_t sent = 0;

    [[nodiscard]] std::size_t length() const { return parcel.header.size() + parcel.parts.size(); }
  };
  struct Unshown {
    std::int64_t frame;
    bool in_motion;
    std::uint64_t end;  // the client has all of it once it has received this many bytes
  };

  void drop_locked();
  void pump();

  std::shared_ptr<Link> link_;
  std::mutex mutex_;
  stream::Pacer pacer_;
  std::deque<Leaving> leaving_;  // frames, then pictures
  std::deque<Unshown> unshown_;
  std::uint32_t parcels_ = 0;
  std::uint64_t sent_ = 0, received_ = 0;
};

}  // namespace weft::serve
