#include <tiffio.h>

#include "fixtures.h"
#include "samples.h"

namespace weft::test {
namespace {

struct TiffLayout {
  const char* mode;
  int compression;
  bool tiled;
};

/// Pages of 32x32 floats, in tiles of 16x16 or strips of 5 rows.
void write_tiff(const std::string& path, const TiffLayout& layout, const std::string& values,
                const std::string& description = "") {
  const Index3 points{32, 32, std::ssize(values) / 4096};
  TIFF* file = TIFFOpen(path.c_str(), layout.mode);
  for (int z = 0; z < points.z; ++z) {
    for (const auto& [tag, value] : {std::pair{TIFFTAG_IMAGEWIDTH, 32},
                                     {TIFFTAG_IMAGELENGTH, 32},
                                     {TIFFTAG_BITSPERSAMPLE, 32},
                                     {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP},
                                     {TIFFTAG_COMPRESSION, layout.compression},
                                     {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK}})
      TIFFSetField(file, tag, value);
    TIFFSetField(file, TIFFTAG_XRESOLUTION, 2.0);
    TIFFSetField(file, TIFFTAG_YRESOLUTION, 4.0);
    TIFFSetField(file, TIFFTAG_IMAGEDESCRIPTION, description.c_str());
    const Index3 chunk = layout.tiled ? Index3{16, 16, 1} : Index3{32, 5, 1};
    if (layout.tiled) TIFFSetField(file, TIFFTAG_TILEWIDTH, 16);
    TIFFSetField(file, layout.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, int(chunk.y));
    int index = 0;
    for (std::int64_t y = 0; y < points.y; y += chunk.y) {
      for (std::int64_t x = 0; x < points.x; x += chunk.x) {
        const Index3 low{x, y, z};
        std::string part =
            cropped(values, points, Box{low, low + chunk}.within({{0, 0, 0}, points}));
        (layout.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(file, index++, part.data(),
                                                                      std::ssize(part));
      }
    }
    TIFFWriteDirectory(file);
  }
  TIFFClose(file);
}

const std::string ome_description =
    R"(<?xml version="1.0"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06"><Image>)"
    R"(<Pixels DimensionOrder='XYZCT' SizeX="1" SizeY="1" SizeZ="2" SizeC="2" SizeT="1" )"
    R"(PhysicalSizeX="0.5" PhysicalSizeY="0.25" PhysicalSizeZ="3000" PhysicalSizeZUnit="nm"/>)"
    "</Image></OME>";

}  // namespace

TEST(Tiff, ReadsStripsAndTilesInEveryFlavour) {
  const Scratch scratch;
  const std::string values = random_bytes(3 * 4096);
  for (const char* mode : {"wl", "wb", "w8"})
    for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE})
      for (const bool tiled : {false, true}) {
        write_tiff(scratch.path("A.TIFF"), {mode, compression, tiled}, values);
        const auto source = open_volume({scratch.path("A.TIFF")});
        EXPECT_EQ(source->header().fields[0].type, ValueType::float32);
        EXPECT_TRUE(holds(*source, values)) << mode << ' ' << compression << ' ' << tiled;
      }
}

TEST(Tiff, TakesItsSpacingFromImageJAndOme) {
  const Scratch scratch;
  const DataSpec spec{scratch.path("a.tif")};
  for (const std::string axis : {"slices", "channels", "frames"}) {
    write_tiff(spec.path, {"w", COMPRESSION_NONE, false}, random_bytes(5 * 4096),
               "ImageJ=1.54\nimages=5\n" + axis + "=5\nunit=micron\nspacing=3\n");
    EXPECT_EQ(open_volume(spec)->header().grid.points.z, 5) << axis;
    EXPECT_TRUE(placed_at(spec, Affine::scaling({0.5, 0.25, 3})));
  }
  scratch.write("a.tif", tiff_sample(1, 1, 4, random_bytes(8), ome_description));
  EXPECT_TRUE(placed_at(spec, Affine::scaling({0.5, 0.25, 3})));
}

TEST(Tiff, SortsPagesIntoChannelsAndTimeSteps) {
  const Scratch scratch;
  const auto file = [&](const std::string& description) -> DataSpec {
    return {scratch.write("a.tif",
                          tiff_sample(1, 1, 4, packed<std::uint16_t>({1, 2, 3, 4}), description))};
  };
  EXPECT_EQ(values_of(file(ome_description)), (std::vector<double>{1, 3, 2, 4}));
  EXPECT_EQ(values_of(file("ImageJ=1\nimages=4\nslices=2\nframes=2\n"), 1),
            (std::vector<double>{3, 4}));
  EXPECT_TRUE(mentions(error_reading(file("ImageJ=1\nimages=9\n")), "holds 4 pages"));
}

TEST(Tiff, RefusesEveryPrefixAndOversizedPages) {
  const Scratch scratch;
  for (const std::string& description : {std::string(), ome_description})
    EXPECT_TRUE(refuses_every_prefix(
        scratch.write("a.tif", tiff_sample(1, 1, 4, random_bytes(8), description))));
  EXPECT_TRUE(mentions(error_reading({scratch.write("a.tif", tiff_sample(40000, 40000, 1, "xx"))}),
                       "40000x40000"));
}

TEST(TiffFolder, IsStackedByNumberAndNamesWhatDoesNotFit) {
  const Scratch scratch;
  const DataSpec folder{scratch.path()};
  const std::string values = random_bytes(12 * 12);
  const auto slice = [&](int z) { return tiff_sample(3, 2, 1, values.substr(12 * z, 12)); };
  for (int z = 0; z < 12; ++z)
    scratch.write(fmt::format(fmt::runtime(z % 2 == 0 ? "ct2 z{}.tif" : "CT2 Z{}.TIF"), z),
                  slice(z));
  scratch.write("preview.tif", tiff_sample(1, 1, 1, "xx"));
  scratch.write("._ct2 z0.tif", "from a Mac");
  scratch.write("scan.log", "text");
  EXPECT_TRUE(holds(folder, values));

  const auto error_with = [&](const std::string& name, const std::string& bytes) {
    const std::string path = scratch.write(name, bytes);
    std::string error = error_reading(folder);
    std::filesystem::remove(path);
    return error;
  };
  EXPECT_TRUE(mentions(error_with("ct2 z13.tif", slice(0)), "missing between"));
  EXPECT_TRUE(mentions(error_with("ct3 z0.tif", slice(0)), "no one number"));
  EXPECT_TRUE(mentions(error_with("ct2 z12.tif", tiff_sample(1, 1, 1, "xx")), "is 1x1 uint16"));
  EXPECT_TRUE(mentions(error_with("ct2 z12.tif", tiff_sample(3, 2, 2, values)), "whole stacks"));
  EXPECT_TRUE(refuses_every_prefix(folder, scratch.write("ct2 z12.tif", slice(0))));
}

TEST(Tiff, NamesAPageOfZeros) {
  const std::string bytes = std::string("II*\0\10", 5) + std::string(99, '\0');
  EXPECT_TRUE(mentions(error_reading({Scratch().write("a.tif", bytes)}), "a page has no tags"));
}

}  // namespace weft::test
