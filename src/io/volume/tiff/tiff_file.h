#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/box.h"
#include "data/value_type.h"

struct tiff;

namespace weft {

struct PageShape {
  std::int64_t width = 0;
  std::int64_t height = 0;
  int samples = 1;
  ValueType type = ValueType::uint8;

  bool operator==(const PageShape&) const = default;
};

/// Where the pixels of a page go. The steps are in bytes.
struct PageTarget {
  std::byte* data = nullptr;
  std::int64_t pixel_step = 0;
  std::int64_t row_step = 0;
};

/// A TIFF file at one of its pages, at first the first. For one thread at a time.
class TiffFile {
 public:
  explicit TiffFile(std::string path);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool big_endian() const;

  [[nodiscard]] bool has_next_page() const;
  /// False at the last page.
  bool next_page();
  /// The page's place in the file, for turn_to().
  [[nodiscard]] std::uint64_t page() const;
  void turn_to(std::uint64_t page);

  [[nodiscard]] bool is_thumbnail() const;
  /// Throws if the pixels are of a kind that is not read, or more than the file can hold.
  [[nodiscard]] PageShape shape() const;
  [[nodiscard]] std::string description() const;
  /// Pixels a unit along x (0) or y (1); 1 if not given.
  [[nodiscard]] double resolution(int axis) const;
  /// Where the page's pixels start, if they are a plain array.
  [[nodiscard]] std::optional<std::int64_t> plain_pixels() const;

  /// Decodes the strips or tiles that touch `box`, whose z is ignored.
  void read(const Box& box, const PageTarget& target);

 private:
  struct Chunks;
  [[nodiscard]] Chunks chunks() const;
  void read_chunk(const Chunks& chunks, const Index3& corner, const Box& box,
                  const PageTarget& target);
  void check_directory() const;
  [[noreturn]] void fail_with_cause() const;

  std::string path_;
  std::uint64_t size_;
  std::string first_error_;
  std::string first_loss_;
  std::unique_ptr<::tiff, void (*)(::tiff*)> tiff_;
  std::vector<std::byte> scratch_;
};

}  // namespace weft
