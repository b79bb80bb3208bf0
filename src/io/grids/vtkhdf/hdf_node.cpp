#include "io/grids/vtkhdf/hdf_node.h"

#include <hdf5.h>

#include <algorithm>

#include "core/error.h"
#include "io/grids/hdf5_turn.h"
#include "io/opened_files.h"
#include "weft/text.h"

namespace weft::grids {
namespace {

constexpr std::uint64_t most_values = std::uint64_t{1} << 40;

/// Lives within a turn.
struct Handle {
  hid_t id;
  ~Handle() { H5Idec_ref(id); }
  operator hid_t() const { return id; }
};

/// The innermost cause of the last failure.
std::string last_error() {
  std::string cause;
  const auto keep_first = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &cause);
  return printable(cause);
}

hid_t native(ValueType type) {
  const hid_t types[]{H5T_NATIVE_UINT8,  H5T_NATIVE_INT8,  H5T_NATIVE_UINT16, H5T_NATIVE_INT16,
                      H5T_NATIVE_UINT32, H5T_NATIVE_INT32, H5T_NATIVE_UINT64, H5T_NATIVE_INT64,
                      H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE};
  return types[static_cast<int>(type)];
}

/// Empty for what is not a plain number. HDF5 reads out of bounds if it converts a damaged type.
std::optional<ValueType> value_type_of(hid_t stored) {
  const Handle type{H5Tcopy(stored)};
  if (H5Tget_class(type) > H5T_FLOAT || H5Tset_order(type, H5Tget_order(H5T_NATIVE_INT)) < 0)
    return std::nullopt;
  for (int i = 0; i <= static_cast<int>(ValueType::float64); ++i)
    if (H5Tequal(type, native(ValueType(i))) > 0) return ValueType(i);
  return std::nullopt;
}

}  // namespace

HdfNode::HdfNode(std::string path, std::string name)
    : path_(std::move(path)), name_(std::move(name)) {
  const Hdf5Turn turn(path_);
  remember_opened(path_);
  const hid_t opened = H5Fopen(path_.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  if (opened < 0) fail("{} is cut short, damaged or not an HDF5 file: {}", path_, last_error());
  const Handle file{opened};
  id_ = checked(H5Oopen(file, name_.c_str(), H5P_DEFAULT));
}

HdfNode::HdfNode(std::string path, std::string name, std::int64_t id)
    : path_(std::move(path)), name_(std::move(name)), id_(checked(id)) {}

HdfNode::HdfNode(HdfNode&& other) noexcept
    : path_(std::move(other.path_)),
      name_(std::move(other.name_)),
      id_(std::exchange(other.id_, -1)) {}

HdfNode::~HdfNode() {
  const Hdf5Turn turn(path_);
  if (id_ >= 0) H5Oclose(id_);
}

void HdfNode::reject(const std::string& cause) const {
  fail("{}, {}: {}", path_, printable(name_), cause);
}

std::int64_t HdfNode::checked(std::int64_t result) const {
  if (result < 0) reject(last_error());
  return result;
}

std::string HdfNode::text(const char* attribute) const {
  const Hdf5Turn turn(path_);
  if (!checked(H5Aexists(id_, attribute))) return {};
  const Handle stored{checked(H5Aopen(id_, attribute, H5P_DEFAULT))};
  const Handle type{checked(H5Aget_type(stored))}, space{checked(H5Aget_space(stored))};
  if (H5Tget_class(type) != H5T_STRING || H5Sget_simple_extent_npoints(space) != 1 ||
      H5Tget_size(type) > 1 << 16)
    reject(fmt::format("the attribute {} is not one word", attribute));
  if (H5Tis_variable_str(type) > 0) {
    char* letters = nullptr;
    checked(H5Aread(stored, type, static_cast<void*>(&letters)));
    std::string word = letters ? letters : "";
    H5free_memory(letters);
    return word;
  }
  std::string word(H5Tget_size(type), '\0');
  checked(H5Aread(stored, type, word.data()));
  word.resize(std::min(word.find('\0'), word.find_last_not_of(' ') + 1));
  return word;
}

std::vector<double> HdfNode::numbers(const char* attribute, std::size_t count,
                                     std::vector<double> absent) const {
  const Hdf5Turn turn(path_);
  if (!checked(H5Aexists(id_, attribute))) {
    if (absent.empty()) reject(fmt::format("the attribute {} is missing", attribute));
    return absent;
  }
  const Handle stored{checked(H5Aopen(id_, attribute, H5P_DEFAULT))};
  const Handle type{checked(H5Aget_type(stored))}, space{checked(H5Aget_space(stored))};
  if (!value_type_of(type) || H5Sget_simple_extent_npoints(space) != static_cast<hssize_t>(count))
    reject(fmt::format("the attribute {} should be {} numbers", attribute, count));
  std::vector<double> values(count);
  checked(H5Aread(stored, H5T_NATIVE_DOUBLE, values.data()));
  return values;
}

bool HdfNode::is_group() const {
  const Hdf5Turn turn(path_);
  return H5Iget_type(id_) == H5I_GROUP;
}

bool HdfNode::has(const std::string& child) const {
  const Hdf5Turn turn(path_);
  const std::size_t slash = child.rfind('/');
  if (slash != child.npos && !has(child.substr(0, slash))) return false;
  return checked(H5Lexists(id_, child.c_str(), H5P_DEFAULT)) > 0;
}

HdfNode HdfNode::operator[](const std::string& child) const {
  const Hdf5Turn turn(path_);
  if (!has(child)) reject(fmt::format("{} is missing", printable(child)));
  const std::string name = name_ + "/" + child;
  return {path_, name, H5Oopen(id_, child.c_str(), H5P_DEFAULT)};
}

std::vector<std::string> HdfNode::children() const {
  const Hdf5Turn turn(path_);
  std::vector<std::string> names;
  const auto add = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  if (H5Literate(id_, H5_INDEX_CRT_ORDER, H5_ITER_INC, nullptr, add, &names) >= 0) return names;
  names.clear();
  checked(H5Literate(id_, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names));
  return names;
}

HdfNode::Sizes HdfNode::shape() const {
  const Hdf5Turn turn(path_);
  const Handle space{checked(H5Dget_space(id_))};
  hsize_t sizes[H5S_MAX_RANK]{1};
  const std::int64_t rank = checked(H5Sget_simple_extent_dims(space, sizes, nullptr));
  return {sizes, sizes + std::max<std::int64_t>(rank, 1)};
}

std::optional<ValueType> HdfNode::type() const {
  const Hdf5Turn turn(path_);
  if (H5Iget_type(id_) != H5I_DATASET) return std::nullopt;
  return value_type_of(Handle{checked(H5Dget_type(id_))});
}

void HdfNode::read(const Sizes& first, const Sizes& count, ValueType as, void* out) const {
  if (std::ranges::count(count, 0) > 0) return;
  const Hdf5Turn turn(path_);
  if (!type()) reject("it does not hold numbers");
  const std::vector<hsize_t> start(first.begin(), first.end()), size(count.begin(), count.end());
  const Handle stored{checked(H5Dget_space(id_))};
  const Handle wanted{checked(H5Screate_simple(std::ssize(size), size.data(), nullptr))};
  if (H5Sget_simple_extent_ndims(stored) > 0)
    checked(
        H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, size.data(), nullptr));
  checked(H5Dread(id_, native(as), wanted, stored, H5P_DEFAULT, out));
}

HdfNode::Sizes HdfNode::checked_rows(std::uint64_t first, std::uint64_t count) const {
  Sizes sizes = shape();
  if (first > sizes[0] || count > sizes[0] - first)
    reject(fmt::format("it has {} entries, but {} are needed", sizes[0], first + count));
  sizes[0] = count;
  return sizes;
}

std::size_t HdfNode::bytes_in(const Sizes& sizes, ValueType type) const {
  double count = 1;
  for (const std::uint64_t size : sizes) count *= static_cast<double>(size);
  try {
    memory::check_host_has(static_cast<std::size_t>(std::min<double>(count, most_values)),
                           size_of(type));
  } catch (const Error& error) {
    reject(error.what());
  }
  if (count >= most_values) reject(fmt::format("{:.0f} values are too many", count));
  return static_cast<std::size_t>(count) * size_of(type);
}

HdfNode::Sizes HdfNode::counts(std::uint64_t first, std::uint64_t count) const {
  const auto values = rows<std::int64_t>(first, count, ValueType::int64);
  if (values.size() < count) reject("its entries are empty");
  for (const std::int64_t value : values.span())
    if (static_cast<std::uint64_t>(value) > most_values)
      reject(fmt::format("{} is not a possible count or offset", value));
  return {values.data(), values.data() + values.size()};
}

}  // namespace weft::grids
