#include "io/grids/cgns/cgns_node.h"

#include <cgns_io.h>
#include <cgnslib.h>

#include <algorithm>

#include "core/error.h"
#include "io/grids/hdf5_turn.h"
#include "io/input_file.h"
#include "io/volume/header_text.h"
#include "weft/text.h"

namespace weft::grids {
namespace {

std::string last_error() {
  char message[2 * CGIO_MAX_ERROR_LENGTH]{};
  cgio_error_message(message);
  return printable(message);
}

/// The library takes what is left of an ADF file's last block for the whole block.
void check_adf_length(const std::string& path) {
  constexpr std::size_t version = 25, byte_order = 100, last_byte = 146;
  const InputFile file(path);
  const std::string head = file.head(last_byte + 12);
  if (head.size() < last_byte + 12 || head.substr(4, 3) != "ADF") return;
  const auto number = [&](std::size_t at, std::size_t size) {
    std::string digits = head.substr(at, size);
    if (head[version] == 'A')
      return static_cast<double>(std::strtoull(digits.c_str(), nullptr, 16));
    if (head[byte_order] == 'L') std::ranges::reverse(digits);
    double value = 0;
    for (const unsigned char digit : digits) value = 256 * value + digit;
    return value;
  };
  const double needed = 4096 * number(last_byte, 8) + number(last_byte + 8, 4) + 1;
  if (needed > file.size())
    fail("{} is cut short: it holds {} bytes, but {:.0f} are needed", path, file.size(), needed);
}

}  // namespace

struct CgnsNode::File {
  explicit File(std::string name) : path(std::move(name)) {
    check_adf_length(path);
    const Hdf5Turn turn(path);
    if (cgio_open_file(path.c_str(), CGIO_MODE_READ, CGIO_FILE_NONE, &number))
      fail("{} is cut short, damaged or not a CGNS file: {}", path, last_error());
  }
  File(const File&) = delete;
  ~File() {
    const Hdf5Turn turn(path);
    cgio_close_file(number);
  }

  std::string path;
  int number = 0;
};

struct CgnsNode::Id {
  Id(std::shared_ptr<const File> in, std::string at, double id)
      : file(std::move(in)), address(std::move(at)), value(id) {}
  Id(const Id&) = delete;
  ~Id() {
    const Hdf5Turn turn(file->path);
    if (!address.empty()) cgio_release_id(file->number, value);
  }

  std::shared_ptr<const File> file;
  std::string address;
  double value;
};

CgnsNode::CgnsNode(const std::string& path) {
  const Hdf5Turn turn(path);
  const auto file = std::make_shared<const File>(path);
  double root = 0;
  const int status = cgio_get_root_id(file->number, &root);
  id_ = std::make_shared<const Id>(file, "", root);
  check(status);
}

CgnsNode::CgnsNode(const CgnsNode& parent, const std::string& name, double id)
    : id_(std::make_shared<const Id>(parent.id_->file, parent.id_->address + "/" + name, id)) {}

const std::string& CgnsNode::path() const { return id_->file->path; }
std::string CgnsNode::name() const { return id_->address.substr(id_->address.rfind('/') + 1); }
std::string CgnsNode::address() const { return id_->address.substr(1); }
std::string CgnsNode::place() const {
  return path() + ", " + (id_->address.empty() ? "/" : printable(id_->address));
}

void CgnsNode::reject(const std::string& cause) const { fail("{}: {}", place(), cause); }

void CgnsNode::check(int status) const {
  if (status != CGIO_ERR_NONE) reject(last_error());
}

std::vector<CgnsNode> CgnsNode::children(std::string_view label) const {
  const Hdf5Turn turn(path());
  const int file = id_->file->number;
  int count = 0;
  check(cgio_number_children(file, id_->value, &count));
  if (count < 0 || count > 1 << 22) reject(fmt::format("it cannot have {} children", count));
  if (count == 0) return {};
  constexpr int width = CGIO_MAX_NAME_LENGTH + 1;
  std::string names(static_cast<std::size_t>(count) * width, '\0');
  check(cgio_children_names(file, id_->value, 1, count, width, &count, names.data()));
  std::vector<CgnsNode> found;
  for (int i = 0; i < count; ++i) {
    CgnsNode child = (*this)[&names[i * width]];
    char own[CGIO_MAX_LABEL_LENGTH + 1]{};
    child.check(cgio_get_label(file, child.id_->value, own));
    if (own == label) found.push_back(std::move(child));
  }
  return found;
}

std::optional<CgnsNode> CgnsNode::find(const std::string& child) const {
  const Hdf5Turn turn(path());
  double id = 0;
  if (cgio_get_node_id(id_->file->number, id_->value, child.c_str(), &id)) return std::nullopt;
  return CgnsNode(*this, child, id);
}

CgnsNode CgnsNode::operator[](const std::string& child) const {
  const Hdf5Turn turn(path());
  const auto found = find(child);
  if (!found) reject(fmt::format("{} is missing or damaged: {}", excerpt(child), last_error()));
  return *found;
}

std::string CgnsNode::type() const {
  const Hdf5Turn turn(path());
  char name[CGIO_MAX_NAME_LENGTH + 1]{};
  check(cgio_get_data_type(id_->file->number, id_->value, name));
  return name;
}

bool CgnsNode::holds_numbers() const {
  const std::string name = type();
  return name == "I4" || name == "I8" || name == "R4" || name == "R8";
}

std::vector<std::size_t> CgnsNode::shape() const {
  const Hdf5Turn turn(path());
  int rank = 0;
  cgsize_t sizes[32]{};  // as many as HDF5 allows
  check(cgio_get_dimensions(id_->file->number, id_->value, &rank, sizes));
  return {sizes, sizes + std::clamp(rank, 0, 32)};
}

std::size_t CgnsNode::size() const {
  const std::vector<std::size_t> sizes = shape();
  double count = sizes.empty() ? 0 : 1;
  for (const std::size_t size : sizes) count *= static_cast<double>(size);
  if (count > 0x1p36) reject(fmt::format("{:.0f} values are too many", count));
  return static_cast<std::size_t>(count);
}

template <class Stored>
Buffer<Stored> CgnsNode::read() const {
  const Hdf5Turn turn(path());
  Buffer<Stored> values(size());
  if (values.empty()) return values;
  const int file = id_->file->number;
#if CGNS_VERSION < 4100
  // These versions take a type only for HDF5.
  int form = 0;
  check(cgio_get_file_type(file, &form));
  if (form != CGIO_FILE_HDF5) {
    check(cgio_read_all_data(file, id_->value, values.data()));
    return values;
  }
#endif
  check(cgio_read_all_data_type(file, id_->value, type().c_str(), values.data()));
  return values;
}

template <class T>
Buffer<T> CgnsNode::numbers() const {
  const auto convert = [&]<class Stored>(Buffer<Stored> stored) {
    if constexpr (std::is_same_v<Stored, T>) {
      return stored;
    } else {
      Buffer<T> values(stored.size());
      for (std::size_t i = 0; i < stored.size(); ++i) {
        if (std::is_integral_v<T> && !(std::abs(static_cast<double>(stored[i])) <= INT32_MAX))
          reject(fmt::format("{} is too large for one zone", stored[i]));
        values[i] = static_cast<T>(stored[i]);
      }
      return values;
    }
  };
  const std::string name = type();
  if (name == "I4") return convert(read<std::int32_t>());
  if (name == "I8") return convert(read<std::int64_t>());
  if (name == "R4") return convert(read<float>());
  if (name == "R8") return convert(read<double>());
  if (name == "MT") return {};
  reject("it does not hold numbers");
}

template Buffer<std::int32_t> CgnsNode::numbers() const;
template Buffer<float> CgnsNode::numbers() const;
template Buffer<double> CgnsNode::numbers() const;

std::vector<std::int32_t> CgnsNode::integers(std::size_t count) const {
  if (size() != count || !holds_numbers()) reject(fmt::format("it should hold {} numbers", count));
  return numbers<std::int32_t>().to_vector();
}

std::vector<std::string> CgnsNode::words() const {
  if (type() != "C1") return {};
  const Buffer<char> letters = read<char>();
  const std::size_t width = letters.empty() ? 0 : shape()[0];
  std::vector<std::string> rows;
  for (std::size_t at = 0; at < letters.size(); at += width) {
    const std::string_view row(&letters[at], width);
    rows.emplace_back(trimmed(row.substr(0, row.find('\0'))));
  }
  return rows;
}

std::string CgnsNode::word_in(const std::string& child, const std::string& absent) const {
  const auto node = find(child);
  const std::vector<std::string> found = node ? node->words() : std::vector<std::string>();
  return found.empty() ? absent : found[0];
}

}  // namespace weft::grids
