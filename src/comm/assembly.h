#pragma once

#include <span>
#include <vector>

#include "comm/post.h"

namespace weft {

/// A reduction and an all-gather in one, which does not block and knows whom it is waiting for.
/// Messages go up a tree to rank 0 and down again.
class Assembly {
 public:
  /// Merges the summary of higher ranks into that of lower ones.
  using Combine = void (*)(std::span<std::byte> lower, std::span<const std::byte> higher);

  Assembly(Post& post, int tag);

  /// Both are as long on every rank.
  void begin(std::span<const std::byte> summary, Combine combine, std::span<const std::byte> entry);
  /// Returns whether anything happened.
  bool advance(Traffic& sent);
  [[nodiscard]] bool finished() const { return stage_ == Stage::finished; }
  void list_awaited(std::vector<int>& ranks);

  // Once finished. The summary's length must keep the entries aligned.
  template <class T>
  [[nodiscard]] std::span<const T> summary() const {
    return {reinterpret_cast<const T*>(all_.data()), summary_bytes_ / sizeof(T)};
  }
  template <class T>
  [[nodiscard]] std::span<const T> entries() const {
    return {reinterpret_cast<const T*>(all_.data() + summary_bytes_),
            static_cast<std::size_t>(post_.size())};
  }

 private:
  enum class Stage { collecting, reporting, listening, telling, finished };
  /// A child speaks for itself and the `count` - 1 ranks after it.
  struct Child {
    int rank;
    int count;
    std::vector<std::byte> report;
    Message message;
    bool told;
  };

  bool collect();
  bool report(Traffic& sent);
  bool listen();
  bool tell(Traffic& sent);
  [[nodiscard]] Message message_for(int peer, std::vector<std::byte>& bytes) const;

  Post& post_;
  int tag_;
  int parent_ = -1;
  std::vector<Child> children_;

  Stage stage_ = Stage::finished;
  Combine combine_ = nullptr;
  std::size_t summary_bytes_ = 0;
  std::size_t entry_bytes_ = 0;
  std::size_t collected_ = 0;
  std::vector<std::byte> report_;  ///< A summary, then entries.
  std::vector<std::byte> all_;
  Message up_;
  Message down_;
};

}  // namespace weft
