#include <algorithm>
#include <filesystem>

#include "core/error.h"
#include "core/names.h"
#include "core/trace.h"
#include "io/picture/encoders.h"
#include "weft/encodings.h"
#include "weft/output_file.h"
#include "weft/picture_file.h"

namespace weft {
namespace {

enum class Format { png, jpeg };

Format format_of(const std::string& path) {
  const std::string extension = lower_case(std::filesystem::path(path).extension().string());
  if (extension == ".png") return Format::png;
  if (extension == ".jpg" || extension == ".jpeg") return Format::jpeg;
  fail_usage("cannot write {}: a picture's name must end in .png, .jpg or .jpeg, a movie's in .mp4",
             path);
}

[[noreturn]] void refuse_transparent_jpeg(const std::string& path) {
  fail_usage("cannot write {}: JPEG has no transparency\n  Use .png, or an opaque background.",
             path);
}

void check_format(const std::string& path, Extent size, bool transparent) {
  constexpr int longest_jpeg_side = 65500;
  const bool is_jpeg = format_of(path) == Format::jpeg;
  if (is_jpeg && transparent) refuse_transparent_jpeg(path);
  if (size.width <= 0 || size.height <= 0)
    fail("cannot write {}: no pixels make a picture of {}x{}", path, size.width, size.height);
  if (is_jpeg && std::max(size.width, size.height) > longest_jpeg_side)
    fail_usage(
        "cannot write {}: a JPEG has at most {} pixels a side, and this is {}x{}\n  Use .png.",
        path, longest_jpeg_side, size.width, size.height);
}

}  // namespace

bool is_opaque(const Picture& picture) {
  for (const Rgba8 pixel : picture.pixels)
    if (pixel.a != 255) return false;
  return true;
}

void check_picture_path(const std::string& path, bool transparent) {
  if (format_of(path) == Format::jpeg && transparent) refuse_transparent_jpeg(path);
  // Opening a named pipe to try it would tell its reader that the picture is empty.
  std::error_code ignored;
  if (!std::filesystem::is_fifo(path, ignored)) OutputFile::check_writable(path);
}

struct PictureFile::State {
  std::string path;
  Extent left;  ///< The rows still to come.
  OutputFile file{path};
  std::unique_ptr<RowEncoder> encoder;
};

void PictureFile::check(const std::string& path, Extent size, bool transparent) {
  check_format(path, size, transparent);
  check_picture_path(path, transparent);
}

PictureFile::PictureFile(const std::string& path, Extent size, bool transparent) {
  check_format(path, size, transparent);
  state_.reset(new State{path, size});
  const ByteSink write = [&file = state_->file](auto bytes) { file.write(bytes); };
  state_->encoder = format_of(path) == Format::png ? png_encoder(size, transparent, write)
                                                   : jpeg_encoder(size, write);
}

PictureFile::~PictureFile() = default;

void PictureFile::add(const Picture& rows) {
  const TraceSpan span("write picture");
  Extent& left = state_->left;
  if (rows.width != left.width || rows.height <= 0 || rows.height > left.height ||
      std::ssize(rows.pixels) != std::int64_t{rows.width} * rows.height)
    fail("cannot write {}: {} pixels do not make a picture of {}x{}", state_->path,
         rows.pixels.size(), left.width, std::min(rows.height, left.height));
  state_->encoder->add(rows);
  left.height -= rows.height;
  if (left.height > 0) return;
  state_->encoder = nullptr;
  state_->file.flush();
}

void PictureFile::commit() {
  if (state_->left.height > 0)
    fail("cannot write {}: {} rows are missing", state_->path, state_->left.height);
  state_->file.commit();
}

std::vector<std::byte> png_of(const Picture& picture) {
  if (picture.width <= 0 || picture.height <= 0 ||
      std::ssize(picture.pixels) != std::int64_t{picture.width} * picture.height)
    fail("{} pixels do not make a picture of {}x{}", picture.pixels.size(), picture.width,
         picture.height);
  std::vector<std::byte> bytes;
  append_png(picture, bytes);
  return bytes;
}

void write_picture(const Picture& picture, const std::string& path) {
  PictureFile file(path, {picture.width, picture.height}, !is_opaque(picture));
  file.add(picture);
  file.commit();
}

}  // namespace weft
