#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/buffer.h"
#include "data/value_type.h"

namespace weft::grids {

/// A group or data set of an HDF5 file, which stays open while any is. Errors name both.
class HdfNode {
 public:
  using Sizes = std::vector<std::uint64_t>;

  /// The node at `name` in the file at `path`.
  HdfNode(std::string path, std::string name);
  HdfNode(HdfNode&& other) noexcept;
  ~HdfNode();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[noreturn]] void reject(const std::string& cause) const;

  /// Empty if there is no such attribute.
  [[nodiscard]] std::string text(const char* attribute) const;
  /// Exactly `count`, or `absent` if that is not empty and there is no such attribute.
  [[nodiscard]] std::vector<double> numbers(const char* attribute, std::size_t count,
                                            std::vector<double> absent = {}) const;

  [[nodiscard]] bool is_group() const;
  /// `child` may be a path.
  [[nodiscard]] bool has(const std::string& child) const;
  [[nodiscard]] HdfNode operator[](const std::string& child) const;
  /// In the order of their making, if the file knows it.
  [[nodiscard]] std::vector<std::string> children() const;

  /// The slowest axis is first, and there is at least one.
  [[nodiscard]] Sizes shape() const;
  /// Empty unless it is a data set of numbers.
  [[nodiscard]] std::optional<ValueType> type() const;
  /// Reads a box, which has an entry for each axis of the shape.
  void read(const Sizes& first, const Sizes& count, ValueType type, void* out) const;
  /// Entries along the first axis, each with all that the other axes hold. Integers are clamped.
  template <class T>
  [[nodiscard]] Buffer<T> rows(std::uint64_t first, std::uint64_t count, ValueType type) const {
    const Sizes sizes = checked_rows(first, count);
    Buffer<T> values(bytes_in(sizes, type) / sizeof(T));
    Sizes start(sizes.size());
    start[0] = first;
    read(start, sizes, type, values.data());
    return values;
  }
  /// Rows of counts or offsets. They are small enough to be added up.
  [[nodiscard]] Sizes counts(std::uint64_t first, std::uint64_t count) const;

 private:
  HdfNode(std::string path, std::string name, std::int64_t id);
  [[nodiscard]] Sizes checked_rows(std::uint64_t first, std::uint64_t count) const;
  [[nodiscard]] std::size_t bytes_in(const Sizes& sizes, ValueType type) const;
  /// Passes on what HDF5 returned, unless that is a failure.
  std::int64_t checked(std::int64_t result) const;

  std::string path_, name_;
  std::int64_t id_ = -1;
};

}  // namespace weft::grids
