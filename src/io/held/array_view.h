#pragma once

#include <string_view>

#include "data/box.h"
#include "data/field.h"
#include "weft/blocks.h"

namespace weft::held {

/// Throws unless the array is there and can be read. `what` begins the message.
void check_array(const HeldArray& array, std::string_view what);

[[nodiscard]] inline ValueType type_of(const HeldArray& array) {
  return static_cast<ValueType>(array.type);
}

/// A solver's array of a known size, as the host can read it. One in GPU memory is downloaded.
class ArrayView {
 public:
  /// The array has been checked.
  ArrayView(const HeldArray& array, const Index3& size);
  /// Of a list.
  ArrayView(const HeldArray& array, std::int64_t count) : ArrayView(array, Index3{count, 1, 1}) {}

  [[nodiscard]] Box whole() const { return {{0, 0, 0}, size_}; }

  /// Null unless the array lies as a Field's values do.
  [[nodiscard]] const std::byte* dense() const;
  /// Copies `box` into an array without gaps over `layout`, which holds it.
  void copy(const Box& box, std::byte* out, const Box& layout) const;
  [[nodiscard]] Field field(const Box& box) const;
  /// The same, but without a copy if that is possible. It is for loops that stop at its end.
  [[nodiscard]] Field borrowed(const Box& box) const;
  /// The components of `box`, interleaved. Indices become std::uint32_t as by to_index().
  template <class To>
  [[nodiscard]] Buffer<To> numbers(const Box& box) const;
  /// For each element of `box`, `flag` if it is not zero.
  [[nodiscard]] Buffer<std::uint8_t> flags(const Box& box, std::uint8_t flag) const;
  /// A copy of the whole array as floating-point numbers of `type`.
  [[nodiscard]] ArrayView converted(ValueType type) const;
  [[nodiscard]] std::uint64_t checksum() const;

 private:
  void download(bool apart);
  void copy_run(const Index3& from, std::int64_t count, std::byte* out) const;
  [[nodiscard]] bool has_whole_elements() const;
  [[nodiscard]] std::int64_t element_bytes() const {
    return std::ssize(components_) * size_of(type_);
  }

  ValueType type_;
  Index3 size_, strides_;
  std::vector<const std::byte*> components_;  // of the first element
  std::vector<Buffer<std::byte>> storage_;
};

}  // namespace weft::held
