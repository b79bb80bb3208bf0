#include "core/residents.h"

#include <algorithm>

namespace weft {

Residents::Key Residents::key_of(const void* owner, const Name& name) {
  return {reinterpret_cast<std::uintptr_t>(owner), std::this_thread::get_id(), name};
}

Residents::Bytes Residents::find(const void* owner, const Name& name) const {
  const std::lock_guard lock(mutex_);
  const auto found = pieces_.find(key_of(owner, name));
  return found == pieces_.end() ? nullptr : found->second.bytes;
}

void Residents::keep(const void* owner, const Name& name, Bytes bytes) {
  const std::lock_guard lock(mutex_);
  pieces_[key_of(owner, name)] = {std::move(bytes)};
}

void Residents::want(const void* owner, std::span<const Name> names) {
  const std::lock_guard lock(mutex_);
  for (auto& [key, piece] : pieces_)
    if (key.owner == key_of(owner, {}).owner) piece.wanted = false;
  for (const Name& name : names)
    if (const auto found = pieces_.find(key_of(owner, name)); found != pieces_.end())
      found->second.wanted = true;
}

void Residents::forget(const void* owner) {
  const std::lock_guard lock(mutex_);
  std::erase_if(pieces_,
                [&](const auto& entry) { return entry.first.owner == key_of(owner, {}).owner; });
}

bool Residents::evict(bool urgent) {
  const std::lock_guard lock(mutex_);
  auto found =
      std::ranges::find_if(pieces_, [](const auto& entry) { return !entry.second.wanted; });
  if (found == pieces_.end() && urgent) found = pieces_.begin();
  if (found == pieces_.end()) return false;
  pieces_.erase(found);
  return true;
}

std::size_t Residents::bytes() const {
  const std::lock_guard lock(mutex_);
  std::size_t sum = 0;
  for (const auto& [key, piece] : pieces_) sum += piece.bytes->bytes();
  return sum;
}

}  // namespace weft
