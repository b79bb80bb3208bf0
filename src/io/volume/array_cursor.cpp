#include "io/volume/array_cursor.h"

#include <algorithm>

#include "core/error.h"

namespace weft {
namespace {
constexpr std::int64_t discard_bytes = 256 << 10;
}

void ArrayCursor::read(std::int64_t position, std::span<std::byte> out) {
  while (!out.empty()) {
    const ArrayPiece* piece = &array_.pieces[position / piece_bytes_];
    if (piece != piece_) {
      verify();
      file_ = std::make_unique<InputFile>(piece->path);
      piece_ = piece;
    }
    const std::int64_t within = position % piece_bytes_;
    const std::int64_t bytes = std::min(std::ssize(out), piece_bytes_ - within);
    read_piece(piece->skip + within, out.first(bytes));
    out = out.subspan(bytes);
    position += bytes;
  }
}

void ArrayCursor::read_piece(std::int64_t position, std::span<std::byte> out) {
  if (array_.encoding == Encoding::raw) return file_->read(piece_->offset + position, out);
  if (!decoder_ || position < decoded_) {
    decoder_ = decoder_for(*file_, piece_->offset, array_.encoding, array_.type);
    decoded_ = 0;
  }
  discard_up_to(position);
  decode(out);
}

void ArrayCursor::verify() {
  if (!decoder_) return;
  discard_up_to(piece_->skip + piece_bytes_);
  discarded_.resize(discard_bytes);
  const int value = size_of(array_.type);
  if (array_.encoding != Encoding::text) {
    while (decoder_->read(discarded_) == discarded_.size()) continue;
  } else if (decoder_->read(std::span(discarded_).first(value)) > 0) {
    fail(
        "{} holds more than the {} values that its header says\n  Check the sizes, and that no "
        "number has a decimal comma.",
        piece_->path, piece_bytes_ / value);
  }
  decoder_.reset();
}

void ArrayCursor::decode(std::span<std::byte> out) {
  const std::size_t got = decoder_->read(out);
  decoded_ += static_cast<std::int64_t>(got);
  if (got == out.size()) return;
  const int value = size_of(array_.type);
  fail("{} is cut short: it holds {} values, but {}{} needs {}", piece_->path,
       std::max<std::int64_t>(decoded_ - piece_->skip, 0) / value,
       array_.pieces.size() > 1 ? "its share of " : "", array_.description(), piece_bytes_ / value);
}

void ArrayCursor::discard_up_to(std::int64_t position) {
  while (decoded_ < position) {
    discarded_.resize(discard_bytes);
    decode(std::span(discarded_).first(std::min(position - decoded_, discard_bytes)));
  }
}

}  // namespace weft
