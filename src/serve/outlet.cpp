#include "serve/outlet.h"

#include <algorithm>

#include "serve/replies.h"

namespace weft::serve {
namespace {

constexpr std::size_t most_unshown = 8;
constexpr int most_at_the_decoder = 2;

std::string little_endian(std::initializer_list<std::size_t> numbers) {
  std::string bytes;
  for (const std::size_t number : numbers)
    for (const int shift : {0, 8, 16, 24}) bytes += static_cast<char>(number >> shift);
  return bytes;
}

}  // namespace

void Outlet::send(Parcel parcel) {
  const std::lock_guard lock(mutex_);
  auto place = leaving_.end();
  if (parcel.cargo != Cargo::picture) {
    drop_locked();
    place = std::ranges::find(leaving_, Cargo::picture,
                              [](const Leaving& leaving) { return leaving.parcel.cargo; });
  }
  parcel.header.insert(0, little_endian({parcel.header.size()}));
  leaving_.insert(place, {std::move(parcel), ++parcels_});
  pump();
}

void Outlet::drop_frame_at_rest() {
  const std::lock_guard lock(mutex_);
  drop_locked();
}

void Outlet::drop_locked() {
  std::erase_if(leaving_, [&](const Leaving& leaving) {
    if (leaving.parcel.cargo != Cargo::frame_at_rest) return false;
    if (leaving.sent > 0) say(reply::drop(leaving.number));
    return true;
  });
}

void Outlet::pump() {
  while (!leaving_.empty() && pacer_.may_send()) {
    Leaving& leaving = leaving_.front();
    const Parcel& parcel = leaving.parcel;
    std::string chunk = little_endian({leaving.number, leaving.length(), leaving.sent});
    std::size_t skipped = leaving.sent;
    std::size_t room = pacer_.chunk_bytes();
    for (std::string_view piece :
         {std::string_view(parcel.header),
          {reinterpret_cast<const char*>(parcel.parts.data()), parcel.parts.size()}}) {
      const std::size_t start = std::min(skipped, piece.size());
      piece = piece.substr(start, room);
      chunk += piece;
      skipped -= start, room -= piece.size(), leaving.sent += piece.size();
    }
    sent_ += chunk.size();
    pacer_.sent(chunk.size(), Clock::now());
    link_->send_binary(std::move(chunk));
    if (leaving.sent < leaving.length()) continue;
    if (parcel.cargo != Cargo::picture)
      unshown_.push_back({parcel.frame, parcel.cargo == Cargo::frame_in_motion, sent_});
    leaving_.pop_front();
  }
}

void Outlet::received(std::uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  received_ = std::clamp(bytes, received_, sent_);
  pacer_.acknowledged(received_, Clock::now());
  pump();
}

void Outlet::shown(std::int64_t frame, Duration decoding) {
  const std::lock_guard lock(mutex_);
  for (; !unshown_.empty() && unshown_.front().frame <= frame; unshown_.pop_front())
    if (const Unshown& first = unshown_.front(); first.frame == frame && first.in_motion)
      pacer_.decoded(decoding);
}

bool Outlet::has_room_for_frame(std::size_t coming) {
  const std::lock_guard lock(mutex_);
  std::size_t frames = unshown_.size() + (coming > 0);
  for (const Leaving& leaving : leaving_)
    if (leaving.parcel.cargo != Cargo::picture) coming += leaving.length() - leaving.sent, ++frames;
  const auto at_the_decoder =
      std::ranges::count_if(unshown_, [&](const Unshown& frame) { return frame.end <= received_; });
  // A picture keeps the link full, but gives way to the frame.
  const bool only_pictures = coming == 0 && !leaving_.empty();
  return frames < most_unshown && at_the_decoder < most_at_the_decoder &&
         (only_pictures || pacer_.has_room_for_frame(coming));
}

int Outlet::pictures_waiting() {
  const std::lock_guard lock(mutex_);
  return static_cast<int>(std::ranges::count(
      leaving_, Cargo::picture, [](const Leaving& leaving) { return leaving.parcel.cargo; }));
}

stream::Pacer::Plan Outlet::plan(Extent wanted) {
  const std::lock_guard lock(mutex_);
  return pacer_.plan(wanted);
}

void Outlet::made(Extent size, Duration drawing, Duration coding, std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  pacer_.made(size, drawing, coding, bytes);
}

Outlet::LinkFigures Outlet::figures() {
  const std::lock_guard lock(mutex_);
  return {pacer_.bits_a_second(), pacer_.round_trip()};
}

}  // namespace weft::serve
