#include "io/grids/exodus/netcdf_file.h"

#include <netcdf.h>

#include <algorithm>
#include <filesystem>

#include "core/error.h"
#include "io/grids/exodus/classic_header.h"
#include "io/grids/hdf5_turn.h"
#include "io/volume/header_text.h"

namespace weft::grids {
namespace {

std::string up_to_null(std::string_view letters) {
  return std::string(trimmed(letters.substr(0, letters.find('\0'))));
}

}  // namespace

NetcdfFile::NetcdfFile(std::string path) : path_(std::move(path)) {
  check_classic_header(path_);
  // The library would fetch a name that looks like a URL.
  const std::string local = std::filesystem::canonical(path_);
  const Hdf5Turn turn(path_);
  if (const int status = nc_open(local.c_str(), NC_NOWRITE, &id_))
    fail("{} is cut short, damaged or not an Exodus II file: {}", path_, nc_strerror(status));
}

NetcdfFile::~NetcdfFile() {
  const Hdf5Turn turn(path_);
  nc_close(id_);
}

std::string NetcdfFile::place(const std::string& variable) const {
  return path_ + ", variable " + variable;
}

void NetcdfFile::check(int status, const std::string& variable) const {
  if (status != NC_NOERR) fail("{}: {}", place(variable), nc_strerror(status));
}

std::size_t NetcdfFile::dimension(const std::string& name) const {
  const Hdf5Turn turn(path_);
  int dimension = 0;
  std::size_t size = 0;
  if (nc_inq_dimid(id_, name.c_str(), &dimension) == NC_NOERR)
    check(nc_inq_dimlen(id_, dimension, &size), name);
  if (size > INT32_MAX) fail("{}: {} is {}, which is too many for one file", path_, name, size);
  return size;
}

bool NetcdfFile::has(const std::string& variable) const {
  const Hdf5Turn turn(path_);
  int id = 0;
  return nc_inq_varid(id_, variable.c_str(), &id) == NC_NOERR;
}

int NetcdfFile::id_of(const std::string& variable) const {
  int id = 0;
  check(nc_inq_varid(id_, variable.c_str(), &id), variable);
  return id;
}

std::vector<std::size_t> NetcdfFile::shape(const std::string& variable) const {
  const Hdf5Turn turn(path_);
  int rank = 0, dimensions[NC_MAX_VAR_DIMS];
  check(nc_inq_var(id_, id_of(variable), nullptr, nullptr, &rank, dimensions, nullptr), variable);
  if (rank == 0) return {1};
  std::vector<std::size_t> sizes(rank);
  for (int axis = 0; axis < rank; ++axis)
    check(nc_inq_dimlen(id_, dimensions[axis], &sizes[axis]), variable);
  return sizes;
}

std::string NetcdfFile::attribute(const std::string& variable, const char* name) const {
  const Hdf5Turn turn(path_);
  const std::string full_name = variable + ":" + name;
  std::size_t size = 0;
  check(nc_inq_attlen(id_, id_of(variable), name, &size), full_name);
  std::string text(size, '\0');
  check(nc_get_att_text(id_, id_of(variable), name, text.data()), full_name);
  return up_to_null(text);
}

std::vector<std::string> NetcdfFile::names(const std::string& variable) const {
  if (!has(variable)) return {};
  const Buffer<char> letters = read<char>(variable);
  const std::size_t width = shape(variable).back();
  std::vector<std::string> rows;
  for (std::size_t at = 0; at < letters.size(); at += width)
    rows.push_back(up_to_null({&letters[at], width}));
  return rows;
}

std::size_t NetcdfFile::count(const std::string& variable, std::size_t first_axis) const {
  const std::vector<std::size_t> sizes = shape(variable);
  if (first_axis >= sizes.size()) fail("{}: it has too few dimensions", place(variable));
  double product = 1;
  for (const std::size_t size : std::span(sizes).subspan(first_axis)) product *= size;
  if (product > 0x1p36) fail("{}: {:.0f} values are too many", place(variable), product);
  return static_cast<std::size_t>(product);
}

void NetcdfFile::check_count(const std::string& variable, std::size_t first_axis,
                             std::size_t needed) const {
  if (const std::size_t found = count(variable, first_axis); found != needed)
    fail("{}: it has {} values, but {} are needed", place(variable), found, needed);
}

template <class T>
Buffer<T> NetcdfFile::read(const std::string& variable, const std::vector<std::size_t>& at) const {
  const Hdf5Turn turn(path_);
  Buffer<T> values(count(variable, at.size()));
  if (values.empty()) return values;
  std::vector<std::size_t> sizes = shape(variable), first = at;
  first.resize(sizes.size());
  std::fill_n(sizes.begin(), at.size(), 1);
  const auto get = [&](auto function) {
    const int status = function(id_, id_of(variable), first.data(), sizes.data(), values.data());
    // A double beyond float's range does no harm to the others.
    if (status != NC_ERANGE || std::is_integral_v<T>) check(status, variable);
  };
  if constexpr (std::is_same_v<T, char>) get(nc_get_vara_text);
  if constexpr (std::is_same_v<T, std::int32_t>) get(nc_get_vara_int);
  if constexpr (std::is_same_v<T, float>) get(nc_get_vara_float);
  if constexpr (std::is_same_v<T, double>) get(nc_get_vara_double);
  return values;
}

using Indices = std::vector<std::size_t>;
template Buffer<std::int32_t> NetcdfFile::read(const std::string&, const Indices&) const;
template Buffer<float> NetcdfFile::read(const std::string&, const Indices&) const;
template Buffer<double> NetcdfFile::read(const std::string&, const Indices&) const;

}  // namespace weft::grids
