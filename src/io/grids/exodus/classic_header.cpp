#include "io/grids/exodus/classic_header.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/error.h"
#include "io/input_file.h"

namespace weft::grids {
namespace {

class ClassicHeader {
 public:
  explicit ClassicHeader(InputFile& file)
      : path_(file.path()), bytes_(file.map()), version_(bytes_[3]) {}

  /// Where the last value ends.
  double end_of_values() {
    const auto records = static_cast<double>(count());
    std::vector<std::uint64_t> dimensions(list_length());
    for (std::uint64_t& size : dimensions) {
      pass_name();
      size = count();
    }
    pass_attributes();

    double end = 0, first_record_end = 0, record_size = 0;
    for (std::uint64_t left = list_length(); left > 0; --left) {
      pass_name();
      double size = 1;
      bool in_records = false;
      for (std::uint64_t axes = bounded(count(), 1024); axes > 0; --axes) {
        const std::uint64_t id = count();
        if (id >= dimensions.size()) reject();
        in_records |= dimensions[id] == 0;
        size *= static_cast<double>(std::max<std::uint64_t>(dimensions[id], 1));
      }
      pass_attributes();
      size *= type_size();
      count();
      const auto begin = static_cast<double>(number(version_ == 1 ? 4 : 8));
      double& last = in_records ? first_record_end : end;
      last = std::max(last, begin + size);
      if (in_records) record_size += size;
    }
    return records == 0 ? end : std::max(end, first_record_end + (records - 1) * record_size);
  }

 private:
  [[noreturn]] void reject() const {
    fail("{} is cut short or damaged: its netCDF header fails at byte {}", path_, at_);
  }
  std::uint64_t bounded(std::uint64_t value, std::uint64_t most) const {
    if (value > most) reject();
    return value;
  }
  std::string_view take(std::uint64_t count, std::uint64_t size) {
    const std::uint64_t padded = (bounded(count, bytes_.size()) * size + 3) / 4 * 4;
    at_ += bounded(padded, bytes_.size() - at_);
    return bytes_.substr(at_ - padded, padded);
  }
  std::uint64_t number(int size) {
    std::uint64_t value = 0;
    for (const unsigned char byte : take(1, size)) value = value << 8 | byte;
    return value;
  }
  std::uint64_t count() { return number(version_ == 5 ? 8 : 4); }
  std::uint64_t list_length() {
    number(4);
    return bounded(count(), std::min<std::uint64_t>(bytes_.size() / 8, 1 << 24));
  }
  int type_size() {
    constexpr int sizes[]{1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    return sizes[bounded(number(4) - 1, std::size(sizes) - 1)];
  }
  void pass_name() { take(bounded(count(), 256), 1); }
  void pass_attributes() {
    for (std::uint64_t left = list_length(); left > 0; --left) {
      pass_name();
      const int size = type_size();
      take(count(), size);
    }
  }

  const std::string& path_;
  std::string_view bytes_;
  int version_;
  std::size_t at_ = 4;
};

}  // namespace

void check_classic_header(const std::string& path) {
  InputFile file(path);
  if (file.size() < 4 || file.head(3) != "CDF") return;
  if (const double end = ClassicHeader(file).end_of_values(); end > file.size())
    fail("{} is cut short: it holds {} bytes, but {:.0f} are needed", path, file.size(), end);
}

}  // namespace weft::grids
