#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/buffer.h"

namespace weft::grids {

/// A node of a CGNS file in ADF or HDF5 form, which stays open while any is. Errors name both.
///
/// It stands on libcgns's node interface. The mid-level one refuses files of a later major version
/// than its own, and reads and checks the whole tree at every opening.
class CgnsNode {
 public:
  /// The root.
  explicit CgnsNode(const std::string& path);

  [[nodiscard]] const std::string& path() const;
  [[nodiscard]] std::string name() const;
  /// From the root, for operator[].
  [[nodiscard]] std::string address() const;
  [[nodiscard]] std::string place() const;
  [[noreturn]] void reject(const std::string& cause) const;

  [[nodiscard]] std::vector<CgnsNode> children(std::string_view label) const;
  [[nodiscard]] std::optional<CgnsNode> find(const std::string& child) const;
  /// `child` may be a path.
  [[nodiscard]] CgnsNode operator[](const std::string& child) const;

  /// The fastest axis is first. Empty for a node without data.
  [[nodiscard]] std::vector<std::size_t> shape() const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool holds_numbers() const;
  [[nodiscard]] std::vector<std::int32_t> integers(std::size_t count) const;
  /// T is int32, float or double.
  template <class T>
  [[nodiscard]] Buffer<T> numbers() const;
  /// The rows of a table of letters.
  [[nodiscard]] std::vector<std::string> words() const;
  /// The word in a child, or `absent`.
  [[nodiscard]] std::string word_in(const std::string& child, const std::string& absent) const;

 private:
  struct File;
  struct Id;

  CgnsNode(const CgnsNode& parent, const std::string& name, double id);
  [[nodiscard]] std::string type() const;
  template <class Stored>
  [[nodiscard]] Buffer<Stored> read() const;
  void check(int status) const;

  std::shared_ptr<const Id> id_;
};

}  // namespace weft::grids
