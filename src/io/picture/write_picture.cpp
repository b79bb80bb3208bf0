#include <filesystem>

#include "core/error.h"
#include "core/names.h"
#include "core/trace.h"
#include "io/picture/encoders.h"
#include "weft/output_file.h"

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

void write_picture(const Picture& picture, const std::string& path) {
  const TraceSpan span("write picture");
  const Format format = format_of(path);
  if (picture.width <= 0 || picture.height <= 0 ||
      std::ssize(picture.pixels) != std::int64_t{picture.width} * picture.height)
    fail("cannot write {}: {} pixels do not make a picture of {}x{}", path, picture.pixels.size(),
         picture.width, picture.height);
  if (format == Format::jpeg && !is_opaque(picture)) refuse_transparent_jpeg(path);

  OutputFile file(path);
  const auto encode = format == Format::png ? encode_png : encode_jpeg;
  encode(picture, [&](std::span<const std::byte> bytes) { file.write(bytes); });
  file.commit();
}

}  // namespace weft
