#include "io/mesh/texture_file.h"

#include <png.h>
#include <turbojpeg.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <new>

#include "core/error.h"
#include "core/names.h"
#include "io/input_file.h"

namespace weft {
namespace {

Texture blank_texture(std::int64_t width, std::int64_t height, const std::string& name) {
  constexpr int largest = 16384;
  if (width < 1 || height < 1 || width > largest || height > largest)
    fail("{} has {}x{} pixels, but a texture may have {} a side", name, width, height, largest);
  return {static_cast<int>(width), static_cast<int>(height), Buffer<Rgba8>(width * height)};
}

Texture decode_png(std::string_view bytes, std::string name) {
  const auto refuse = [](png_structp png, const char* cause) {
    fail("{} is a damaged PNG image: {}", *static_cast<std::string*>(png_get_error_ptr(png)),
         cause);
  };
  struct Decoder {
    png_structp png;
    png_infop info = png_create_info_struct(png);
    ~Decoder() { png_destroy_read_struct(&png, &info, nullptr); }
  } decoder{png_create_read_struct(PNG_LIBPNG_VER_STRING, &name, refuse, [](auto, auto) {})};
  auto& [png, info] = decoder;
  if (!info) throw std::bad_alloc();
  png_set_read_fn(png, &bytes, [](png_structp reader, png_bytep out, std::size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(reader));
    if (count > rest.size()) png_error(reader, "it is cut short");
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(out), count));
  });
  png_read_info(png, info);
  Texture texture =
      blank_texture(png_get_image_width(png, info), png_get_image_height(png, info), name);
  // To RGBA of 8 bits, with the values as stored: no gamma step.
  png_set_expand(png);
  png_set_strip_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
  auto* const texels = reinterpret_cast<png_bytep>(texture.texels.data());
  for (int pass = png_set_interlace_handling(png); pass > 0; --pass)
    for (std::ptrdiff_t row = 0; row < texture.height; ++row)
      png_read_row(png, texels + 4 * row * texture.width, nullptr);
  return texture;
}

Texture decode_jpeg(std::string_view bytes, const std::string& name) {
  const std::unique_ptr<void, int (*)(void*)> jpeg(tjInitDecompress(), tjDestroy);
  const auto check = [&](int error) {
    if (error) fail("{} is a damaged JPEG image: {}", name, tjGetErrorStr2(jpeg.get()));
  };
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  int width = 0, height = 0, subsampling = 0, color_space = 0;
  check(tjDecompressHeader3(jpeg.get(), data, bytes.size(), &width, &height, &subsampling,
                            &color_space));
  Texture texture = blank_texture(width, height, name);
  check(tjDecompress2(jpeg.get(), data, bytes.size(),
                      reinterpret_cast<unsigned char*>(texture.texels.data()), width, 0, height,
                      TJPF_RGBA, TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS));
  return texture;
}

}  // namespace

Texture decode_texture(std::string_view bytes, const std::string& name) {
  if (bytes.starts_with("\x89PNG")) return decode_png(bytes, name);
  if (bytes.starts_with("\xFF\xD8")) return decode_jpeg(bytes, name);
  fail("{} is not a PNG or JPEG image\n  Convert the texture to one of these.", name);
}

Texture read_texture(const std::string& path) {
  InputFile file(path);
  return decode_texture(file.map(), path);
}

std::optional<std::string> find_companion(const std::string& owner, std::string_view name) {
  namespace fs = std::filesystem;
  std::string portable(name);
  std::ranges::replace(portable, '\\', '/');
  const fs::path folder = fs::path(owner).parent_path();
  std::error_code error;
  for (const fs::path& path : {folder / portable, folder / fs::path(portable).filename()}) {
    if (fs::is_regular_file(path, error)) return path;
    const std::string wanted = lower_case(path.filename().string());
    for (const auto& entry : fs::directory_iterator(path.parent_path() / ".", error))
      if (lower_case(entry.path().filename().string()) == wanted && entry.is_regular_file(error))
        return entry.path();
  }
  return std::nullopt;
}

}  // namespace weft
