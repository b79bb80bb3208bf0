#include "fixtures.h"

namespace weft::test {
namespace {
const std::string small_metaimage =
    "ObjectType = Image\nNDims = 3\nDimSize = 5 3 2\nElementType = MET_SHORT\n";
}

TEST(MetaImage, GivesTheSameVolumeHoweverItsHeaderIsSaved) {
  const Scratch scratch;
  const std::string values = random_bytes(60);
  scratch.write("d.raw", values);
  for (const std::string& header :
       spellings_of(small_metaimage + "TransformMatrix = 0 1 0 -1 0 0 0 0 1\nOffset = 7 8 9\n"
                                      "ElementSpacing = 0.5 2 3\nElementDataFile = d.raw\n")) {
    const DataSpec spec{scratch.write("A.MHD", header)};
    EXPECT_TRUE(holds(spec, values)) << header;
    EXPECT_TRUE(placed_at(spec, Affine::from_rows({0, -2, 0, 7, 0.5, 0, 0, 8, 0, 0, 3, 9})));
  }
}

TEST(MetaImage, ReadsDecimalCommas) {
  const Scratch scratch;
  const auto with = [&](const std::string& line) {
    const std::string header = small_metaimage + line + "\nElementDataFile = LOCAL\n";
    return DataSpec{scratch.write("a.mha", header + random_bytes(60))};
  };
  EXPECT_TRUE(placed_at(with("ElementSpacing = 0,5 2 3,25"),
                        Affine::from_rows({0.5, 0, 0, 0, 0, 2, 0, 0, 0, 0, 3.25, 0})));
  EXPECT_TRUE(mentions(error_reading(with("ElementSpacing = 1,2,3")), "3 numbers"));
}

TEST(MetaImage, FindsItsDataWhereverItIsKept) {
  const Scratch scratch;
  const std::string values = random_bytes(60);
  scratch.write("late data.raw", "abc" + values);
  scratch.write("s1.raw", values.substr(0, 30));
  scratch.write("s2.raw", values.substr(30));
  for (const std::string& place : std::vector<std::string>{
           "ElementDataFile = LOCAL\n" + values,
           "ElementByteOrderMSB = True\nElementDataFile = Local\r\n" + byte_swapped(values, 2),
           "CompressedData = True\nElementDataFile = LOCAL\n" + deflated(values, false),
           "HeaderSize = 3\nElementDataFile = late data.raw\n",
           "HeaderSize = -1\nElementDataFile = .\\late data.raw\n",
           "ElementDataFile = LIST\ns1.raw\ns2.raw\n", "ElementDataFile = s%d.raw 1 2 1\n"})
    EXPECT_TRUE(holds({scratch.write("a.mha", small_metaimage + place)}, values)) << place;
}

TEST(MetaImage, ScalesItsChannels) {
  const Scratch scratch;
  const DataSpec spec{scratch.write(
      "a.mha",
      "NDims = 2\nDimSize = 2 1\nElementNumberOfChannels = 2\nElementType = MET_CHAR\n"
      "ElementToIntensityFunctionSlope = 2\nElementToIntensityFunctionOffset = 10\n"
      "ElementDataFile = LOCAL\n" +
          packed<std::int8_t>({1, -2, 3, 4}))};
  EXPECT_EQ(open_volume(spec)->header().fields[0].components, 2);
  EXPECT_EQ(values_of(spec), (std::vector<double>{12, 6, 16, 18}));
}

TEST(MetaImage, SaysThatItsDataIsLongerThanItsHeaderNeeds) {
  const Scratch scratch;
  const DataSpec spec{scratch.write("a.mhd", small_metaimage + "ElementDataFile = a.raw\n")};
  scratch.write("a.raw", random_bytes(60) + "\r\n");
  EXPECT_EQ(open_volume(spec)->header().caveat, "");
  scratch.write("a.raw", random_bytes(120));
  EXPECT_TRUE(mentions(open_volume(spec)->header().caveat, "a.raw holds 120 bytes of data"));
}

TEST(MetaImage, RefusesEveryPrefix) {
  const Scratch scratch;
  const std::string values = random_bytes(60);
  EXPECT_TRUE(refuses_every_prefix(
      scratch.write("a.mha", small_metaimage + "ElementDataFile = LOCAL\n" + values)));
  EXPECT_TRUE(refuses_every_prefix(
      {scratch.write("a.mhd",
                     small_metaimage + "CompressedData = True\nElementDataFile = a.zraw\n")},
      scratch.write("a.zraw", deflated(values, false))));
}

}  // namespace weft::test
