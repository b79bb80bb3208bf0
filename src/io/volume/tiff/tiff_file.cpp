#include "io/volume/tiff/tiff_file.h"

#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "core/error.h"
#include "io/input_file.h"
#include "io/volume/voxel_copy.h"

namespace weft {
namespace {

/// Above what deflate, LZW or Zstandard make of zeros.
constexpr double greatest_expansion = 40'000;

int keep_error(TIFF* /*file*/, void* first, const char* /*module*/, const char* format,
               va_list arguments) {
  if (auto& kept = *static_cast<std::string*>(first); kept.empty()) {
    char text[512];
    std::vsnprintf(text, sizeof text, format, arguments);
    // libtiff blames the memory for a directory of zeros.
    kept = std::strstr(text, "directory (0 elements") ? "a page has no tags" : text;
  }
  return 1;  // handled, so libtiff prints nothing
}

/// libtiff only warns of a tag that lies beyond the end of the file, and of lost JPEG data.
int keep_loss(TIFF* file, void* first, const char* module, const char* format, va_list arguments) {
  std::string text;
  keep_error(file, &text, module, format, arguments);
  auto& kept = *static_cast<std::string*>(first);
  if (kept.empty() && (text.starts_with("IO error") || text.starts_with("Premature end")))
    kept = text;
  return 1;
}

template <class T>
T field(TIFF* file, ttag_t tag) {
  T value{};
  TIFFGetFieldDefaulted(file, tag, &value);
  return value;
}

int word(TIFF* file, ttag_t tag) { return field<std::uint16_t>(file, tag); }

void unpack_bits(const std::byte* row, std::int64_t first, std::int64_t count, std::byte* to,
                 std::int64_t step) {
  for (std::int64_t bit = first; bit < first + count; ++bit, to += step)
    *to = row[bit / 8] >> (7 - bit % 8) & std::byte{1};
}

}  // namespace

/// How a page is cut into tiles, or into strips, which are tiles of its full width.
struct TiffFile::Chunks {
  bool tiled;
  std::int64_t width;
  std::int64_t height;
  int planes;
  int samples;  // a pixel, in one plane
  int bits;

  [[nodiscard]] std::int64_t row_bytes() const { return (width * samples * bits + 7) / 8; }
};

TiffFile::TiffFile(std::string path)
    : path_(std::move(path)), size_(InputFile(path_).size()), tiff_(nullptr, TIFFClose) {
  if (size_ == 0) fail("{} is empty", path_);
  TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options, keep_error, &first_error_);
  TIFFOpenOptionsSetWarningHandlerExtR(options, keep_loss, &first_loss_);
  // Not mapped, which would count as memory in use; tall plain strips are read in parts.
  tiff_.reset(TIFFOpenExt(path_.c_str(), "rmC", options));
  TIFFOpenOptionsFree(options);
  if (!tiff_) fail_with_cause();
  check_directory();
}

/// libtiff takes a page whose link to the next is cut off for the last.
void TiffFile::check_directory() const {
  if (!first_loss_.empty()) fail_with_cause();
  if (has_next_page()) return;
  const bool big = TIFFIsBigTIFF(tiff_.get()) != 0;
  std::array<std::byte, 8> bytes{};
  const auto count = std::span(bytes).first(big ? 8 : 2);
  const InputFile file(path_);
  file.read(page(), count);
  if (!big_endian()) std::ranges::reverse(count);
  std::uint64_t entries = 0;
  for (const std::byte digit : count) entries = entries << 8 | std::to_integer<int>(digit);
  file.read(page() + count.size() + entries * (big ? 20 : 12), std::span(bytes).first(big ? 8 : 4));
}

void TiffFile::fail_with_cause() const {
  fail("{} is cut short, damaged or not a TIFF file: {}", path_,
       !first_loss_.empty()    ? first_loss_
       : !first_error_.empty() ? first_error_
                               : "a page cannot be read");
}

bool TiffFile::big_endian() const { return TIFFIsBigEndian(tiff_.get()) != 0; }

bool TiffFile::has_next_page() const { return !TIFFLastDirectory(tiff_.get()); }

bool TiffFile::next_page() {
  if (!has_next_page()) return false;
  first_error_.clear();
  if (!TIFFReadDirectory(tiff_.get())) fail_with_cause();
  check_directory();
  return true;
}

std::uint64_t TiffFile::page() const { return TIFFCurrentDirOffset(tiff_.get()); }

void TiffFile::turn_to(std::uint64_t page) {
  first_error_.clear();
  if (page != this->page() && !TIFFSetSubDirectory(tiff_.get(), page)) fail_with_cause();
}

bool TiffFile::is_thumbnail() const {
  return (field<std::uint32_t>(tiff_.get(), TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
}

PageShape TiffFile::shape() const {
  TIFF* file = tiff_.get();
  const Chunks cut = chunks();
  const int format = word(file, TIFFTAG_SAMPLEFORMAT);
  const std::string_view kind = format == SAMPLEFORMAT_IEEEFP ? "float"
                                : format == SAMPLEFORMAT_INT  ? "int"
                                : format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID
                                    ? "uint"
                                    : "complex";
  const auto type = cut.bits == 1 && cut.samples == 1
                        ? ValueType::uint8
                        : value_type_named(fmt::format("{}{}", kind, cut.bits));
  if (!type) fail("{}: {}-bit {} samples are not read", path_, cut.bits, kind);
  const int compression = word(file, TIFFTAG_COMPRESSION);
  if (!TIFFIsCODECConfigured(compression))
    fail("{}: compression scheme {} is not read", path_, compression);
  if (word(file, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR && compression != COMPRESSION_JPEG)
    fail("{}: YCbCr pixels are only read from JPEG pages", path_);
  if (field<std::uint32_t>(file, TIFFTAG_IMAGEDEPTH) > 1)
    fail("{}: pages with a depth of their own are not read", path_);

  const PageShape shape{field<std::uint32_t>(file, TIFFTAG_IMAGEWIDTH),
                        field<std::uint32_t>(file, TIFFTAG_IMAGELENGTH), cut.planes * cut.samples,
                        *type};
  const double bytes = static_cast<double>(std::max(shape.width, cut.width)) *
                       static_cast<double>(std::max(shape.height, cut.height)) * shape.samples *
                       cut.bits / 8;
  if (shape.width < 1 || shape.height < 1 || cut.width < 1 || cut.height < 1 ||
      bytes >
          static_cast<double>(size_) * (compression == COMPRESSION_NONE ? 1 : greatest_expansion))
    fail("{} is cut short or damaged: its {} bytes cannot hold a page of {}x{} {}", path_, size_,
         shape.width, shape.height, name_of(shape.type));
  return shape;
}

std::string TiffFile::description() const {
  const char* text = field<const char*>(tiff_.get(), TIFFTAG_IMAGEDESCRIPTION);
  return text ? text : "";
}

double TiffFile::resolution(int axis) const {
  const auto value =
      field<float>(tiff_.get(), axis == 0 ? TIFFTAG_XRESOLUTION : TIFFTAG_YRESOLUTION);
  return std::isnormal(value) && value > 0 ? value : 1;
}

std::optional<std::int64_t> TiffFile::plain_pixels() const {
  const Chunks cut = chunks();
  const std::uint64_t start = TIFFGetStrileOffset(tiff_.get(), 0);
  if (cut.tiled || cut.planes > 1 || cut.bits == 1 || start > size_ ||
      word(tiff_.get(), TIFFTAG_COMPRESSION) != COMPRESSION_NONE)
    return std::nullopt;
  return start;
}

TiffFile::Chunks TiffFile::chunks() const {
  TIFF* file = tiff_.get();
  const auto size = [&](ttag_t tag) { return field<std::uint32_t>(file, tag); };
  const bool tiled = TIFFIsTiled(file) != 0;
  const int samples = word(file, TIFFTAG_SAMPLESPERPIXEL);
  const bool planar = word(file, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  return {tiled,
          size(tiled ? TIFFTAG_TILEWIDTH : TIFFTAG_IMAGEWIDTH),
          tiled ? size(TIFFTAG_TILELENGTH)
                : std::min(size(TIFFTAG_ROWSPERSTRIP), size(TIFFTAG_IMAGELENGTH)),
          planar ? samples : 1,
          planar ? 1 : samples,
          word(file, TIFFTAG_BITSPERSAMPLE)};
}

void TiffFile::read(const Box& box, const PageTarget& target) {
  if (word(tiff_.get(), TIFFTAG_COMPRESSION) == COMPRESSION_JPEG)
    TIFFSetField(tiff_.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  const Chunks cut = chunks();
  for (int plane = 0; plane < cut.planes; ++plane)
    for (std::int64_t y = box.low.y - box.low.y % cut.height; y < box.high.y; y += cut.height)
      for (std::int64_t x = box.low.x - box.low.x % cut.width; x < box.high.x; x += cut.width)
        read_chunk(cut, {x, y, plane}, box, target);
}

/// The z of `corner` is the plane.
void TiffFile::read_chunk(const Chunks& cut, const Index3& corner, const Box& box,
                          const PageTarget& target) {
  TIFF* file = tiff_.get();
  const Box part = Box{
      {corner.x, corner.y, box.low.z},
      {corner.x + cut.width, corner.y + cut.height,
       box.high.z}}.within(box);
  scratch_.resize(cut.height * cut.row_bytes());
  first_error_.clear();
  const tmsize_t got =
      cut.tiled ? TIFFReadEncodedTile(file, TIFFComputeTile(file, corner.x, corner.y, 0, corner.z),
                                      scratch_.data(), std::ssize(scratch_))
                : TIFFReadEncodedStrip(file, TIFFComputeStrip(file, corner.y, corner.z),
                                       scratch_.data(), std::ssize(scratch_));
  if (got < (part.high.y - corner.y) * cut.row_bytes() || !first_loss_.empty()) fail_with_cause();

  const int sample_bytes = std::max(cut.bits / 8, 1);
  const std::int64_t pixel_bytes = cut.samples * sample_bytes;
  const std::int64_t skipped = part.low.x - corner.x;
  for (std::int64_t y = part.low.y; y < part.high.y; ++y) {
    const std::byte* row = &scratch_[(y - corner.y) * cut.row_bytes()];
    std::byte* to = target.data + (y - box.low.y) * target.row_step +
                    (part.low.x - box.low.x) * target.pixel_step + corner.z * sample_bytes;
    if (cut.bits == 1)
      unpack_bits(row, skipped, part.size().x, to, target.pixel_step);
    else if (pixel_bytes == target.pixel_step)
      std::memcpy(to, row + skipped * pixel_bytes, part.size().x * pixel_bytes);
    else
      for (std::int64_t at = 0; at < pixel_bytes; at += sample_bytes)
        copy_values(row + skipped * pixel_bytes + at, pixel_bytes, to + at, target.pixel_step,
                    part.size().x, sample_bytes);
  }
}

}  // namespace weft
