#include "picture/read_picture.h"

#include <png.h>
#include <turbojpeg.h>

#include <fstream>
#include <iterator>
#include <memory>

#include "weft/error.h"

namespace weft::test {

DecodedPicture read_png(const std::string& path) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  DecodedPicture picture;
  if (png_image_begin_read_from_file(&image, path.c_str())) {
    picture.width = static_cast<int>(image.width);
    picture.height = static_cast<int>(image.height);
    picture.has_alpha = (image.format & PNG_FORMAT_FLAG_ALPHA) != 0;
    picture.pixels.resize(std::size_t{image.width} * image.height);
    image.format = PNG_FORMAT_RGBA;
    png_image_finish_read(&image, nullptr, picture.pixels.data(), 0, nullptr);
  }
  if (image.warning_or_error) throw Error(path + ": " + image.message);
  return picture;
}

DecodedPicture read_jpeg(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  const std::vector<unsigned char> bytes(std::istreambuf_iterator<char>(file), {});
  const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), tjDestroy);
  const auto check = [&](int status) {
    if (status != 0) throw Error(path + ": " + tjGetErrorStr2(decoder.get()));
  };
  DecodedPicture picture;
  int subsampling = 0;
  int color_space = 0;
  check(tjDecompressHeader3(decoder.get(), bytes.data(), bytes.size(), &picture.width,
                            &picture.height, &subsampling, &color_space));
  picture.pixels.resize(static_cast<std::size_t>(picture.width) * picture.height);
  check(tjDecompress2(decoder.get(), bytes.data(), bytes.size(),
                      reinterpret_cast<unsigned char*>(picture.pixels.data()), 0, 0, 0, TJPF_RGBA,
                      0));
  return picture;
}

}  // namespace weft::test
