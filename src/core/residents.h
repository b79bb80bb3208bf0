#pragma once

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <thread>

#include "core/buffer.h"

namespace weft {

/// The pieces of streamed data that stay on a GPU between frames. Every frame goes through the
/// same pieces in about the same order, so the least recently used is the next one needed. Room is
/// therefore made only at the cost of pieces that have left the view, unless it is urgent.
///
/// A thread sees only its own pieces, as they are ordered by its stream. Any thread may evict them.
class Residents {
 public:
  /// Tells an owner's pieces apart.
  using Name = std::array<std::int64_t, 2>;
  using Bytes = std::shared_ptr<const Buffer<std::byte>>;

  /// Null if it is not here.
  [[nodiscard]] Bytes find(const void* owner, const Name& name) const;
  void keep(const void* owner, const Name& name, Bytes bytes);
  /// The owner's other pieces have left the view.
  void want(const void* owner, std::span<const Name> names);
  void forget(const void* owner);

  /// Lets go of one piece, if there is one that is out of view or it is `urgent`.
  bool evict(bool urgent);
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Key {
    std::uintptr_t owner;
    std::thread::id thread;
    Name name;
    auto operator<=>(const Key&) const = default;  // NOLINT(modernize-use-nullptr): misfires
  };
  struct Piece {
    Bytes bytes;
    bool wanted = true;
  };
  [[nodiscard]] static Key key_of(const void* owner, const Name& name);

  mutable std::mutex mutex_;
  std::map<Key, Piece> pieces_;
};

}  // namespace weft
