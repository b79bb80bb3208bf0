#include <nifti2_io.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "core/bytes.h"
#include "core/error.h"
#include "io/volume/file_names.h"
#include "io/volume/stored_array.h"
#include "io/volume/volume_readers.h"
#include "io/volume/voxel_copy.h"

namespace weft {
namespace {

/// By content, as browsers unpack downloads and leave their names.
Encoding encoding_of(const InputFile& file) {
  return file.head(3) == "\x1F\x8B\x08" ? Encoding::deflate : Encoding::raw;
}

std::string header_bytes(const InputFile& file) {
  if (encoding_of(file) == Encoding::raw) return file.head(sizeof(nifti_2_header));
  std::string bytes(sizeof(nifti_2_header), '\0');
  const auto decoder = decoder_for(file, 0, Encoding::deflate, ValueType::uint8);
  bytes.resize(decoder->read(std::as_writable_bytes(std::span(bytes))));
  return bytes;
}

/// The other file of a .hdr and .img pair.
std::string partner_of(const std::string& path, const std::string& extension) {
  const std::size_t end = path.size() - (has_extension(path, ".gz") ? 3 : 0);
  const std::string stem = path.substr(0, path.rfind('.', end - 1));
  for (const std::string& candidate : {extension, extension + ".gz"})
    if (const auto partner = file_with_extension(stem, candidate)) return *partner;
  fail("{} is half of a pair, but {}{} is missing", path, stem, extension);
}

struct Voxel {
  ValueType type;
  int values = 1;
};

Voxel voxel_of(const std::string& path, int datatype) {
  using enum ValueType;
  switch (datatype) {
    case DT_UINT8: return {uint8};
    case DT_INT8: return {int8};
    case DT_UINT16: return {uint16};
    case DT_INT16: return {int16};
    case DT_UINT32: return {uint32};
    case DT_INT32: return {int32};
    case DT_UINT64: return {uint64};
    case DT_INT64: return {int64};
    case DT_FLOAT32: return {float32};
    case DT_FLOAT64: return {float64};
    case DT_COMPLEX64: return {float32, 2};
    case DT_COMPLEX128: return {float64, 2};
    case DT_RGB24: return {uint8, 3};
    case DT_RGBA32: return {uint8, 4};
    default:
      fail("{}: voxels of data type {} ({}) are not read", path, datatype,
           nifti_datatype_string(datatype));
  }
}

template <class Header>
StoredArray nifti_array(const std::string& path, const Header& header) {
  const std::int64_t rank = header.dim[0];
  if (rank < 1 || rank > 7) fail("{}: dim[0] is {}, but must be from 1 to 7", path, rank);
  const auto size = [&](int axis) -> std::int64_t {
    // Analyze writers leave 0 in the axes they do not use.
    return axis > rank || (axis > 3 && header.dim[axis] == 0) ? 1 : header.dim[axis];
  };
  const Voxel voxel = voxel_of(path, header.datatype);
  if (size(6) != 1 || size(7) != 1 || (size(5) != 1 && voxel.values > 1))
    fail("{} has more axes than space, time and one of components", path);

  StoredArray array{{{ArrayAxis::x, size(1)},
                     {ArrayAxis::y, size(2)},
                     {ArrayAxis::z, size(3)},
                     {ArrayAxis::time, size(4)}},
                    voxel.type};
  if (voxel.values > 1)
    array.axes.insert(array.axes.begin(), {ArrayAxis::component, voxel.values});
  else
    array.axes.push_back({ArrayAxis::component, size(5)});
  return array;
}

template <class Header>
Affine nifti_placement(const Header& header, bool analyze) {
  std::array<double, 12> rows{};
  if (!analyze && header.sform_code > 0) {
    for (int column = 0; column < 4; ++column) {
      rows[column] = header.srow_x[column];
      rows[4 + column] = header.srow_y[column];
      rows[8 + column] = header.srow_z[column];
    }
    return Affine::from_rows(rows);
  }
  Vec3 spacing{1, 1, 1};
  for (int axis = 0; axis < 3 && axis < header.dim[0]; ++axis)
    if (header.pixdim[axis + 1] != 0) spacing[axis] = std::abs(header.pixdim[axis + 1]);
  if (analyze || header.qform_code <= 0) return Affine::scaling(spacing);
  const nifti_dmat44 matrix = nifti_quatern_to_dmat44(
      header.quatern_b, header.quatern_c, header.quatern_d, header.qoffset_x, header.qoffset_y,
      header.qoffset_z, 1, 1, 1, header.pixdim[0]);
  std::memcpy(rows.data(), matrix.m, sizeof rows);
  return Affine::from_rows(rows) * Affine::scaling(spacing);
}

template <class Header>
ArrayMeaning nifti_meaning(const Header& header, int version) {
  const bool analyze = version == 0;
  ArrayMeaning meaning{analyze ? "Analyze" : fmt::format("NIfTI-{}", version),
                       nifti_placement(header, analyze)};
  meaning.stance = facing_plus_y;
  const bool colour = header.datatype == DT_RGB24 || header.datatype == DT_RGBA32;
  if (!colour && std::isfinite(header.scl_slope) && header.scl_slope != 0) {
    meaning.slope = header.scl_slope;
    meaning.intercept = std::isfinite(header.scl_inter) ? header.scl_inter : 0;
  }
  meaning.first_time = analyze ? 0 : header.toffset;
  meaning.time_step = header.pixdim[4];
  return meaning;
}

template <class Header>
Source open_version(const std::string& path, const std::string& bytes, bool swapped) {
  Header header{};
  if (bytes.size() < sizeof header) fail("{} is cut short within its header", path);
  std::memcpy(&header, bytes.data(), sizeof header);
  constexpr int layout = std::is_same_v<Header, nifti_2_header> ? 2 : 1;
  if (swapped) swap_nifti_header(&header, layout);

  StoredArray array = nifti_array(path, header);
  array.big_endian = swapped != (std::endian::native == std::endian::big);
  const int version = NIFTI_VERSION(header);
  const bool paired = has_extension(path, ".hdr") || has_extension(path, ".hdr.gz");
  const bool attached = version == 0 ? !paired : NIFTI_ONEFILE(header);
  const auto offset = static_cast<double>(header.vox_offset);
  if (!(offset >= 0 && offset < 0x1p56)) fail("{}: vox_offset is {}", path, offset);
  const std::int64_t least = attached ? sizeof header + sizeof(nifti1_extender) : 0;

  const InputFile data(attached ? path : partner_of(path, ".img"));
  array.encoding = encoding_of(data);
  array.pieces = {{data.path(), 0, std::max(static_cast<std::int64_t>(offset), least)}};
  return open_array(path, std::move(array), nifti_meaning(header, version));
}

}  // namespace

Source open_nifti(const DataSpec& spec) {
  const bool image = has_extension(spec.path, ".img") || has_extension(spec.path, ".img.gz");
  const InputFile file(image ? partner_of(spec.path, ".hdr") : spec.path);
  if (file.size() == 0) fail("{} is empty", file.path());
  const std::string bytes = header_bytes(file);
  // A header starts with its own length, which tells both version and byte order.
  std::uint32_t length = 0;
  std::memcpy(&length, bytes.data(), std::min(bytes.size(), sizeof length));
  for (const bool swapped : {false, true}) {
    if (length == sizeof(nifti_1_header))
      return open_version<nifti_1_header>(file.path(), bytes, swapped);
    if (length == sizeof(nifti_2_header))
      return open_version<nifti_2_header>(file.path(), bytes, swapped);
    swap_bytes(bytes_of(length), sizeof length);
  }
  fail("{} does not start with a NIfTI or Analyze header", file.path());
}

}  // namespace weft
