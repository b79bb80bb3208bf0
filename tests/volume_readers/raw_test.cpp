#include <fstream>

#include "fixtures.h"
#include "samples.h"

namespace weft::test {
namespace {

std::int64_t bytes_read_so_far() {
  std::string name;
  std::int64_t bytes = 0;
  std::ifstream("/proc/self/io") >> name >> bytes;
  return bytes;
}

}  // namespace

TEST(RawVolumes, TakeTheirLayoutFromTheSpecOrTheirName) {
  const Scratch scratch;
  const std::string values = random_bytes(2 * 700 * 400 * 5);  // several tasks
  EXPECT_TRUE(holds({scratch.write("foot_700x400x5_uint16.raw", values)}, values));
  const DataSpec spec{scratch.write("scan.xyz", "abc" + byte_swapped(values, 2)),
                      {{700, 400, 5}},
                      "int16",
                      true,
                      3,
                      {{1, 2, 3}},
                      {{4, 5, 6}}};
  EXPECT_TRUE(holds(spec, values));
  EXPECT_TRUE(placed_at(spec, Affine::from_rows({1, 0, 0, 4, 0, 2, 0, 5, 0, 0, 3, 6})));
}

TEST(RawVolumes, SayWhatWouldFit) {
  const Scratch scratch;
  const std::string path = scratch.write("a.raw", random_bytes(48));
  EXPECT_TRUE(mentions(error_reading({path}), "--dimensions"));
  EXPECT_TRUE(mentions(error_reading({path, {{4, 3, 2}}, "float32"}), "--type uint16"));
  EXPECT_TRUE(mentions(error_reading({path, {{4, 5, 2}}, "uint8"}), "--offset 8"));
  EXPECT_TRUE(mentions(error_reading({path, {{4, 3, 2}}, "unit16"}), "uint16"));
  scratch.write("a.mhd", "");
  EXPECT_TRUE(mentions(error_reading({path}), "a.mhd"));
}

TEST(LargeVolumes, GiveABrickBeyondVoxelTwoToThe32WithoutReadingTheRest) {
  const Scratch scratch;
  const Box all{{0, 0, 0}, {2048, 2048, 1100}};
  const Box brick{{2040, 2046, 1098}, all.high};
  const std::string mark = random_bytes(2 * brick.size().x);
  const std::string tiff =
      tiff_sample(2048, 2048, 1, "", "ImageJ=1.54\nimages=1100\nslices=1100\n");
  const std::string nrrd =
      "NRRD0004\ntype: short\ndimension: 3\nsizes: 2048 2048 1100\nendian: little\nencoding: "
      "raw\n\n";
  const std::string nifti = NiftiSample({2048, 2048, 1100}).bytes;
  for (const auto& [name, header, offset] :
       {std::tuple{"a_2048x2048x1100_int16.raw", std::string(), 0UL},
        {"a.nrrd", nrrd, nrrd.size()},
        {"a.nii", nifti, nifti.size()},
        {"a.tif", tiff, 8UL}}) {
    const std::string path = scratch.write(name, header);
    // The rest of the file is a hole.
    std::fstream(path).seekp(offset + 2 * all.count() - mark.size()) << mark;
    const auto source = open_volume({path});
    EXPECT_EQ(source->header().grid.points, all.high) << name;
    const std::int64_t before = bytes_read_so_far();
    EXPECT_EQ(bytes_of(*source, brick), std::string(3 * mark.size(), '\0') + mark) << name;
    EXPECT_LT(bytes_read_so_far() - before, 32 << 10) << name;
  }
}

TEST(OpeningData, NamesWhatItCannotRead) {
  const Scratch scratch;
  EXPECT_TRUE(mentions(error_reading({scratch.path("gone.nrrd")}), "No such file"));
  EXPECT_TRUE(mentions(error_reading({scratch.path()}), "folder without"));
  EXPECT_TRUE(mentions(error_reading({scratch.write("a.xyz", "text")}), "cannot tell the format"));
  for (const std::string name : {"a.nrrd", "a.mha", "a.nii", "a.dcm", "a.tif"})
    EXPECT_TRUE(mentions(error_reading({scratch.write(name, "")}), name + " is empty"));
}

}  // namespace weft::test
