#include "io/volume/stored_array.h"

#include <cmath>

#include "core/error.h"
#include "io/volume/box_reader.h"

namespace weft {
namespace {

constexpr std::int64_t most_bytes = std::int64_t{1} << 56;
constexpr std::int64_t most_components = 4096;
constexpr std::int64_t most_times = 1'000'000;

/// The most that a byte of a file can decode to.
double greatest_expansion(const StoredArray& array) {
  switch (array.encoding) {
    case Encoding::raw: return 1;
    case Encoding::deflate: return 1032;  // 258 bytes from two bits
    case Encoding::bzip2: return 5e6;     // 46 MB from a block of over 10 bytes
    default: return size_of(array.type);
  }
}

std::string share_of(const std::string& header, const StoredArray& array, const ArrayPiece& piece) {
  return fmt::format("{}{}{}", array.pieces.size() > 1 ? "its share of " : "", array.description(),
                     piece.path == header ? "" : " in " + header);
}

/// Also works out an offset given as `at_end`.
void check_piece(const std::string& header, const StoredArray& array, std::int64_t bytes,
                 ArrayPiece& piece) {
  std::int64_t size = 0;
  try {
    size = static_cast<std::int64_t>(InputFile(piece.path).size());
  } catch (const Error& error) {
    if (piece.path == header) throw;
    fail("{}\n  {} names it as its data.", error.what(), header);
  }
  if (piece.offset == ArrayPiece::at_end) piece.offset = std::max<std::int64_t>(size - bytes, 0);
  const std::int64_t held = std::max<std::int64_t>(size - piece.offset, 0);
  const bool raw = array.encoding == Encoding::raw;
  if (static_cast<double>(held) * greatest_expansion(array) >=
      static_cast<double>(bytes) + static_cast<double>(piece.skip))
    return;
  fail("{} is cut short: it holds {} bytes of {}data, but {} needs {}", piece.path,
       raw ? std::max<std::int64_t>(held - piece.skip, 0) : held, raw ? "" : "encoded ",
       share_of(header, array, piece), bytes);
}

/// Too small a type or size in a header gives a picture that only this tells from the right one.
std::string surplus_of(const std::string& header, const StoredArray& array, std::int64_t bytes) {
  constexpr std::int64_t stray_bytes = 2;  // the line end that an editor adds
  if (array.encoding != Encoding::raw) return {};
  const ArrayPiece& piece = array.pieces.back();
  const auto size = static_cast<std::int64_t>(InputFile(piece.path).size());
  const std::int64_t held = size - piece.offset - piece.skip;
  if (held <= bytes + stray_bytes) return {};
  return fmt::format(
      "{} holds {} bytes of data, but {} needs only {}: check the sizes and the type", piece.path,
      held, share_of(header, array, piece), bytes);
}

/// Each piece must hold the same number of whole rows, slices or volumes.
bool splits_evenly(const StoredArray& array) {
  auto pieces = static_cast<std::int64_t>(array.pieces.size());
  if (pieces == 0) return false;
  for (auto axis = array.axes.rbegin(); axis != array.axes.rend(); ++axis) {
    if (axis->size % pieces == 0) return true;
    if (pieces % axis->size != 0) return false;
    pieces /= axis->size;
  }
  return false;
}

class ArraySource : public VolumeSource {
 public:
  ArraySource(VolumeHeader header, StoredArray array, std::int64_t piece_bytes)
      : header_(std::move(header)), reader_(std::move(array), piece_bytes) {}

  [[nodiscard]] const VolumeHeader& header() const override { return header_; }

  void read(std::size_t /*field*/, std::size_t time, const Box& box, std::span<std::byte> out,
            const Progress& progress) override {
    reader_.read(static_cast<std::int64_t>(time), box, out, progress);
  }

 private:
  VolumeHeader header_;
  BoxReader reader_;
};

}  // namespace

std::int64_t StoredArray::size(ArrayAxis::Role role) const {
  for (const ArrayAxis& axis : axes)
    if (axis.role == role) return axis.size;
  return 1;
}

std::int64_t StoredArray::stride(ArrayAxis::Role role) const {
  std::int64_t bytes = size_of(type);
  for (const ArrayAxis& axis : axes) {
    if (axis.role == role) break;
    bytes *= axis.size;
  }
  return bytes;
}

std::int64_t StoredArray::checked_bytes(const std::string& path) const {
  std::int64_t bytes = size_of(type);
  for (const ArrayAxis& axis : axes) {
    if (axis.size < 1) fail("{}: the sizes in {} must all be above 0", path, description());
    if (axis.size > most_bytes / bytes) fail("{}: {} is too large to be real", path, description());
    bytes *= axis.size;
  }
  return bytes;
}

std::string StoredArray::description() const {
  std::string sizes;
  for (const ArrayAxis& axis : axes)
    if (axis.size != 1 || axis.role <= ArrayAxis::z)
      sizes += fmt::format("{}{}", sizes.empty() ? "" : "x", axis.size);
  return fmt::format("{} {}", sizes, name_of(type));
}

VolumeHeader header_of(const StoredArray& array, const ArrayMeaning& meaning,
                       const std::string& path) {
  (void)array.checked_bytes(path);
  if (array.size(ArrayAxis::component) > most_components)
    fail("{} has {} values a voxel; the limit is {}", path, array.size(ArrayAxis::component),
         most_components);
  if (array.size(ArrayAxis::time) > most_times)
    fail("{} has {} time steps; the limit is {}", path, array.size(ArrayAxis::time), most_times);
  VolumeHeader header{.format = meaning.format, .stance = meaning.stance};
  header.grid = {{array.size(ArrayAxis::x), array.size(ArrayAxis::y), array.size(ArrayAxis::z)},
                 meaning.to_world};
  header.fields.push_back({"scalars", Association::point,
                           static_cast<int>(array.size(ArrayAxis::component)), array.type,
                           meaning.slope, meaning.intercept});
  const std::int64_t steps = array.size(ArrayAxis::time);
  if (steps == 1) return header;
  // Writers often leave the time step unset; the steps are then numbered.
  const double last = meaning.first_time + static_cast<double>(steps) * meaning.time_step;
  const bool timed = std::isfinite(last) && last - meaning.time_step < last &&
                     meaning.first_time + meaning.time_step > meaning.first_time;
  for (std::int64_t step = 0; step < steps; ++step) {
    const auto number = static_cast<double>(step);
    header.times.push_back(timed ? meaning.first_time + number * meaning.time_step : number);
  }
  return header;
}

Source open_array(const std::string& path, StoredArray array, const ArrayMeaning& meaning) {
  const std::int64_t bytes = array.checked_bytes(path);
  if (!splits_evenly(array))
    fail("{} names {} data files, which cannot share {} evenly", path, array.pieces.size(),
         array.description());
  const std::int64_t piece_bytes = bytes / static_cast<std::int64_t>(array.pieces.size());
  for (ArrayPiece& piece : array.pieces) check_piece(path, array, piece_bytes, piece);
  VolumeHeader header = header_of(array, meaning, path);
  if (!array.has_trailer) header.caveat = surplus_of(path, array, piece_bytes);
  header.has_separate_planes =
      array.encoding == Encoding::raw || piece_bytes <= array.stride(ArrayAxis::z);
  return std::make_unique<ArraySource>(std::move(header), std::move(array), piece_bytes);
}

}  // namespace weft
