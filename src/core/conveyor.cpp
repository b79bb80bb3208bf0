#include "core/conveyor.h"

#include "core/gpu_share.h"

namespace weft {

Conveyor::Conveyor(Device device, std::size_t piece_bytes)
    : device_(device),
      share_(device == Device::cuda ? gpu::driven() : nullptr),
      piece_bytes_(piece_bytes > 0 ? piece_bytes
                   : share_        ? share_->piece_bytes()
                                   : gpu::Share::largest_piece) {}

Conveyor::~Conveyor() {
  if (share_) share_->residents.forget(this);
}

Conveyor::Trip::Trip(const Conveyor& conveyor, std::vector<Piece> pieces)
    : conveyor_(conveyor), pieces_(std::move(pieces)) {
  if (!conveyor.share_) return;
  std::vector<Residents::Name> names;
  names.reserve(pieces_.size());
  for (const Piece& piece : pieces_) names.push_back(piece.name);
  conveyor.share_->residents.want(&conveyor, names);
}

Residents::Bytes Conveyor::Trip::resident(std::size_t piece) const {
  const auto& share = conveyor_.share_;
  return share ? share->residents.find(&conveyor_, pieces_[piece].name) : nullptr;
}

void Conveyor::Trip::send(std::size_t piece) {
  coming_.emplace(conveyor_.device_, pieces_[piece].bytes, pieces_[piece].pack);
  coming_piece_ = piece;
  conveyor_.carried_bytes_ += pieces_[piece].bytes;
}

const std::byte* Conveyor::Trip::next() {
  const std::size_t piece = taken_++;
  const bool is_coming = coming_ && coming_piece_ == piece;
  present_ = is_coming ? nullptr : resident(piece);
  if (!present_) {
    // Unless it is the first, it has been evicted since the trip looked ahead.
    if (!is_coming) send(piece);
    present_ = std::make_shared<const Buffer<std::byte>>(coming_->take());
    coming_.reset();
    const auto& share = conveyor_.share_;
    if (share && share->makes_room_to_keep(pieces_[piece].bytes))
      share->residents.keep(&conveyor_, pieces_[piece].name, present_);
  }
  for (std::size_t later = taken_; !coming_ && later < pieces_.size(); ++later)
    if (!resident(later)) send(later);
  return present_->data();
}

}  // namespace weft
