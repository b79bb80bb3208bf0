#include "io/vtk/stored_bytes.h"

#include <openssl/evp.h>

#include <algorithm>
#include <cstring>

#include "core/buffer.h"
#include "core/error.h"

namespace weft {

std::uint64_t StoredBytes::size() const {
  const std::uint64_t held = end - std::min(begin, end);
  const std::uint64_t decoded = base64 ? held / 4 * 3 : held;
  return decoded - std::min(skipped, decoded);
}

void StoredBytes::read(const InputFile& file, std::uint64_t position,
                       std::span<std::byte> out) const {
  position += skipped;
  if (!base64) return file.read(begin + position, out);

  const std::size_t most_groups = std::min<std::size_t>(out.size() / 3 + 2, 16 << 10);
  Buffer<unsigned char> text(4 * most_groups), decoded(3 * most_groups);
  while (!out.empty()) {
    const std::size_t lead = position % 3;
    const std::size_t bytes = std::min(out.size(), decoded.size() - lead);
    const std::size_t groups = (lead + bytes + 2) / 3;
    const std::uint64_t offset = begin + position / 3 * 4;
    file.read(offset, std::as_writable_bytes(text.span().first(4 * groups)));
    if (EVP_DecodeBlock(decoded.data(), text.data(), static_cast<int>(4 * groups)) !=
        static_cast<int>(3 * groups))
      fail("{} is damaged: the data after byte {} is not unbroken base64", file.path(), offset);
    std::memcpy(out.data(), &decoded[lead], bytes);
    out = out.subspan(bytes);
    position += bytes;
  }
}

StoredBytes StoredBytes::after(const InputFile& file, std::uint64_t bytes) const {
  if (base64 && bytes % 3 != 0) {
    const std::uint64_t last_group = begin + bytes / 3 * 4;
    std::byte following{};
    file.read(last_group + bytes % 3 + 1, {&following, 1});
    if (following == std::byte{'='}) return {last_group + 4, end, true};
  }
  return {begin, end, base64, bytes};
}

}  // namespace weft
