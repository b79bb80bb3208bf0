#include "expectations.h"

namespace weft::test {

TEST(LegacyVtk, ReadsPolyDataInEveryVersionAndEncoding) {
  for (const bool text : {false, true})
    for (const bool version_5 : {false, true}) {
      SCOPED_TRACE(fmt::format("text {}, version 5 {}", text, version_5));
      expect_sample_mesh(read_mesh("a.vtk", legacy_poly_data(text, version_5)));
      EXPECT_TRUE(survives_every_cut("a.vtk", legacy_poly_data(text, version_5), false));
    }
  EXPECT_TRUE(reads_alike_however_saved("a.VTK", legacy_poly_data(true, true)));
}

TEST(LegacyVtk, ReadsImagesHoweverTheyAreTyped) {
  const std::string text = legacy_image(true);
  std::vector<std::string> files = spellings_of(text);
  files.insert(files.end(), {legacy_image(false), replaced(text, "\n\nASCII", "\nASCII"),
                             replaced(text, "\n\nASCII", "\n\nASCII data\n\nascii"),
                             replaced(text, "SPACING", "aspect_ratio"),
                             replaced(text, " 1\nLOOKUP_TABLE default", ""),
                             replaced(text, " 1\nLOOKUP_TABLE", " LOOKUP_TABLE")});
  const Scratch scratch;
  for (const std::string& bytes : files) {
    const DataSpec spec{scratch.write("a.vtk", bytes)};
    EXPECT_EQ(values_of(spec), zero_to_eleven) << bytes;
    EXPECT_TRUE(placed_at(spec, Affine::scaling({4, 5, 6}, {1, 2, 3})));
  }
  const DataSpec shifted{
      scratch.write("a.vtk", replaced(text, "DIMENSIONS 3 2 2", "EXTENT -1 1 0 1 2 3"))};
  EXPECT_TRUE(placed_at(shifted, Affine::scaling({4, 5, 6}, {-3, 2, 15})));
}

TEST(LegacyVtk, HiddenPointsHaveNoValue) {
  const Scratch scratch;
  const auto values = values_of({scratch.write(
      "a.vtk",
      "# vtk DataFile Version 3.0\nblanked\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 3 1 1\n"
      "POINT_DATA 3\nSCALARS p float\nLOOKUP_TABLE default\n5 0 7\n"
      "FIELD more 1\nvtkGhostType 1 3 unsigned_char\n0 2 1\n")});
  EXPECT_EQ(values[0], 5);
  EXPECT_TRUE(std::isnan(values[1]));
  EXPECT_EQ(values[2], 7);
}

TEST(LegacyVtk, UnpacksBitsFromAnyPlace) {
  std::string bits;
  for (const char byte : {'\xB1', '\x4E', '\xE7'})
    for (int bit = 7; bit >= 0; --bit) bits += static_cast<char>(byte >> bit & 1);
  const Scratch scratch;
  EXPECT_TRUE(holds({scratch.write("a.vtk",
                                   "# vtk DataFile Version 3.0\nbits\nBINARY\n"
                                   "DATASET STRUCTURED_POINTS\nDIMENSIONS 3 4 2\nPOINT_DATA 24\n"
                                   "SCALARS b bit\nLOOKUP_TABLE default\n\xB1\x4E\xE7")},
                    bits));
}

TEST(LegacyVtk, RefusesCutAndDamagedFiles) {
  const Scratch scratch;
  EXPECT_TRUE(refuses_every_prefix(scratch.write("a.vtk", legacy_image(false))));
  const auto image_with = [](const char* from, const char* to) {
    return image_error("a.vtk", replaced(legacy_image(true), from, to));
  };
  EXPECT_TRUE(mentions(image_with("10 11", ""), "10 of the 12 values"));
  EXPECT_TRUE(mentions(image_with("10 11", "10 11 12"), "found '12'"));
  EXPECT_TRUE(mentions(image_with("10 11", "10 1,1"), "line 11"));
  EXPECT_TRUE(mentions(image_with("3 2 2", "3 2 3"), "there are 18"));
  EXPECT_TRUE(mentions(image_with("3 2 2", "3000000 2000000 2000000"), "too many"));
  EXPECT_TRUE(mentions(image_with("float", "real"), "not a VTK type"));

  const auto mesh_with = [](bool text, const char* from, const char* to) {
    return mesh_error("a.vtk", replaced(legacy_poly_data(text, false), from, to));
  };
  EXPECT_TRUE(mentions(mesh_with(false, "POINTS 4", "POINTS 4000000000"), "cut short"));
  EXPECT_TRUE(mentions(mesh_with(true, "POINTS 4", "POINTS 5"), "METADATA"));
  EXPECT_TRUE(mentions(mesh_with(true, "3 0 1 2 \n", "2 0 1 2 \n"), "do not add up"));
  EXPECT_TRUE(mentions(mesh_with(true, "3 0 1 2 \n", "3 0 1 -1 \n"), "4 points"));
}

TEST(Vtk, NamesTheKindsThatItCannotRead) {
  EXPECT_TRUE(
      mentions(image_error("a.vtk", replaced(legacy_image(true), "STRUCTURED_POINTS", "FIELD")),
               "arrays without geometry"));
  EXPECT_TRUE(mentions(image_error("a.vti", replaced(small_vti({}), "ImageData", "HyperTreeGrid")),
                       "the kind 'HyperTreeGrid'"));
  EXPECT_TRUE(mentions(image_error("a.vti", "<html></html>"), "not a VTK file"));
  EXPECT_TRUE(mentions(image_error("a.vtp", ""), "is empty"));
}

}  // namespace weft::test
