#include "io/foam/file.h"

#include <algorithm>
#include <cstring>
#include <new>

#include "core/buffer.h"
#include "core/error.h"
#include "io/mesh/text_cursor.h"
#include "io/volume/decoder.h"

namespace weft::foam {

namespace {

constexpr std::size_t header_bytes = 32 << 10;
/// Up to this size, reading a file is quicker than mapping it, and safe if a solver rewrites it.
constexpr std::size_t small_file_bytes = 256 << 10;

}  // namespace

File::File(std::string path, Extent extent) : path_(std::move(path)), input_(std::in_place, path_) {
  if (path_.ends_with(".gz") && input_->size() > 0) {
    inflate(extent);
  } else if (extent == Extent::header || input_->size() <= small_file_bytes) {
    bytes_ = text_ = input_->head(extent == Extent::header ? header_bytes : small_file_bytes);
  } else {
    bytes_ = input_->map();
    return;
  }
  input_.reset();
}

void File::inflate(Extent extent) {
  const auto decoder = decoder_for(*input_, 0, Encoding::deflate, ValueType::uint8);
  // The length in a gzip trailer wraps at 4 GiB and is absent from a cut file. So the memory grows,
  // which realloc does without copying.
  for (std::size_t capacity = header_bytes;; capacity += capacity / 2) {
    memory::check_host_has(capacity, 1);
    char* const old = inflated_.release();
    char* const grown = static_cast<char*>(std::realloc(old, capacity));
    inflated_.reset(grown ? grown : old);
    if (!grown) throw std::bad_alloc();
    const std::span room = std::span(grown, capacity).subspan(bytes_.size());
    bytes_ = {grown, bytes_.size() + decoder->read(std::as_writable_bytes(room))};
    if (bytes_.size() < capacity || extent == Extent::header) return;
  }
}

void File::copy(std::uint64_t offset, std::size_t size, void* out) const {
  if (is_in_memory())
    std::memcpy(out, bytes_.data() + offset, size);
  else
    input_->read(offset, {static_cast<std::byte*>(out), size});
}

void File::release() const {
  if (!is_in_memory() && !bytes_.empty()) release_pages(bytes_);
}

std::string File::place_of(std::uint64_t offset) const {
  constexpr std::size_t look_ahead = 64;
  if (bytes_.substr(0, offset + look_ahead).find('\0') != bytes_.npos)
    return fmt::format("{}, offset {}", path(), offset);
  return fmt::format("{}, line {}", path(), 1 + std::ranges::count(bytes_.substr(0, offset), '\n'));
}

}  // namespace weft::foam
