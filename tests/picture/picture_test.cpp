#include <random>

#include "image/pixels.h"
#include "picture/read_picture.h"
#include "support/support.h"
#include "weft/picture_file.h"

namespace weft::test {
namespace {

/// Noise in runs of up to `longest_run` equal pixels.
std::vector<Rgba8> noise(Extent size, int longest_run, bool opaque) {
  std::mt19937 random(7);
  const auto byte = [&] { return static_cast<std::uint8_t>(random()); };
  std::vector<Rgba8> pixels;
  while (std::ssize(pixels) < size.pixels()) {
    const Rgba8 pixel{byte(), byte(), byte(), opaque ? std::uint8_t{255} : byte()};
    pixels.insert(pixels.end(), 1 + random() % longest_run, pixel);
  }
  pixels.resize(size.pixels());
  if (!opaque) pixels.back().a = 254;
  return pixels;
}

TEST(Png, KeepsEveryPixelAndHasAlphaOnlyIfNeeded) {
  const Scratch scratch;
  const std::string path = scratch.path("größe 1.PNG");
  for (const Extent size :
       {Extent{1, 1}, {5, 3}, {1, 700}, {16384, 2}, {257, 32}, {64, 33}, {1031, 515}})
    for (const int longest_run : {1, 50, 100000})
      for (const bool opaque : {true, false}) {
        const auto pixels = noise(size, longest_run, opaque);
        write_picture({size.width, size.height, pixels}, path);
        const DecodedPicture read = read_png(path);
        EXPECT_EQ((Extent{read.width, read.height}), size);
        EXPECT_EQ(read.has_alpha, !opaque);
        EXPECT_TRUE(read.pixels == pixels) << size.width << 'x' << size.height;
      }
}

TEST(Png, OfAnEmptyPictureIsUnderAHundredthOfItsPixels) {
  const Scratch scratch;
  const std::vector pixels(Extent{1920, 1080}.pixels(), Rgba8{255, 255, 255, 255});
  write_picture({1920, 1080, pixels}, scratch.path("white.png"));
  EXPECT_LT(read_file(scratch.path("white.png")).size(), pixels.size() * 3 / 100);
}

TEST(Jpeg, KeepsTheColoursOfThinLines) {
  const Scratch scratch;
  std::vector<Rgba8> pixels(Extent{33, 17}.pixels());
  for (std::size_t i = 0; i < pixels.size(); ++i)
    pixels[i] = i % 33 % 2 ? Rgba8{220, 30, 30, 255} : Rgba8{30, 30, 220, 255};
  write_picture({33, 17, pixels}, scratch.path("lines.jpeg"));
  const DecodedPicture read = read_jpeg(scratch.path("lines.jpeg"));
  ASSERT_EQ((Extent{read.width, read.height}), (Extent{33, 17}));
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    EXPECT_NEAR(read.pixels[i].r, pixels[i].r, 8);
    EXPECT_NEAR(read.pixels[i].b, pixels[i].b, 8);
  }
}

TEST(PicturePath, IsCheckedWithoutLeavingAFile) {
  const Scratch scratch;
  const auto check = [&](const std::string& name, bool transparent) {
    return error_of([&] { check_picture_path(scratch.path(name), transparent); });
  };
  EXPECT_EQ(check("a.png", true), "no error");
  EXPECT_EQ(check("a.JPG", false), "no error");
  EXPECT_TRUE(mentions(check("a.jpg", true), "JPEG has no transparency"));
  EXPECT_TRUE(mentions(check("a.gif", false), "must end in .png"));
  EXPECT_TRUE(mentions(check("absent/a.png", false), "No such file or directory"));
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

TEST(PictureFile, TakesRowsInAnyPortionsAndAppearsOnlyWhole) {
  const Scratch scratch;
  constexpr int width = 37, height = 90;
  std::vector<Rgba8> pixels(std::size_t{width} * height);
  std::mt19937 random(4);
  for (Rgba8& pixel : pixels) pixel = {static_cast<std::uint8_t>(random()), 7, 9, 255};
  for (const std::string extension : {".png", ".jpg"}) {
    const std::string whole = scratch.path("whole" + extension),
                      parts = scratch.path("parts" + extension);
    write_picture({width, height, pixels}, whole);
    PictureFile file(parts, {width, height}, false);
    std::span<const Rgba8> rest = pixels;
    for (const int rows : {1, 40, 8, 41}) {
      EXPECT_TRUE(mentions(error_of([&] { file.commit(); }), "rows are missing"));
      file.add({width, rows, rest.first(std::size_t{width} * rows)});
      rest = rest.subspan(std::size_t{width} * rows);
    }
    EXPECT_FALSE(std::filesystem::exists(parts));
    file.commit();
    if (extension == ".png")
      EXPECT_EQ(read_png(parts).pixels, pixels);
    else
      EXPECT_EQ(read_jpeg(parts).pixels, read_jpeg(whole).pixels);
  }
}

TEST(WritePicture, RefusesWhatItWouldGetWrong) {
  const Scratch scratch;
  const std::vector pixels(4, Rgba8{1, 2, 3, 4});
  const auto write = [&](int width, const std::string& name) {
    return error_of([&] { write_picture({width, 2, pixels}, scratch.path(name)); });
  };
  EXPECT_TRUE(mentions(write(3, "a.png"), "4 pixels do not make a picture of 3x2"));
  EXPECT_TRUE(mentions(write(2, "a.jpg"), "JPEG has no transparency"));
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

}  // namespace
}  // namespace weft::test
