#include <numbers>

#include "fixtures.h"
#include "samples.h"

namespace weft::test {

TEST(Nifti, ReadsSingleFilesAndPairsInBothByteOrders) {
  const Scratch scratch;
  const std::string values = random_bytes(2 * 9 * 6 * 5);
  for (const bool big : {false, true}) {
    NiftiSample header({9, 6, 5}, big);
    const std::string stored = big ? byte_swapped(values, 2) : values;
    EXPECT_TRUE(holds({scratch.write("a.nii", header.bytes + stored)}, values));
    for (const std::string name : {"A.NII.GZ", "packed.nii"})
      EXPECT_TRUE(holds({scratch.write(name, deflated(header.bytes + stored))}, values));

    header.bytes.replace(NiftiSample::magic, 3, "ni1");
    header.set<float>(NiftiSample::vox_offset, {0});
    const DataSpec image{scratch.write("a.img", stored)};
    EXPECT_TRUE(holds({scratch.write("a.hdr", header.bytes.substr(0, 348))}, values));
    EXPECT_TRUE(holds(image, values));
  }
}

TEST(Nifti, IsPlacedBySformThenQformThenSpacing) {
  const Scratch scratch;
  NiftiSample header({2, 2, 2});
  const auto file = [&] {
    return DataSpec{scratch.write("a.nii", header.bytes + random_bytes(16))};
  };
  header.set<float>(NiftiSample::pixdim, {-1, 2, 3, 4});
  header.set<float>(NiftiSample::quaternion, {0, 0, std::numbers::sqrt2_v<float> / 2, 7, 8, 9});
  header.set<float>(NiftiSample::srow, {-1, 0, 0, 5, 0, 1, 0.5, 6, 0, 0, 2, 7});
  EXPECT_TRUE(placed_at(file(), Affine::scaling({2, 3, 4})));
  header.set<std::int16_t>(NiftiSample::qform_code, {1});
  EXPECT_TRUE(placed_at(file(), Affine::from_rows({0, -3, 0, 7, 2, 0, 0, 8, 0, 0, -4, 9})));
  header.set<std::int16_t>(NiftiSample::sform_code, {1});
  EXPECT_TRUE(placed_at(file(), Affine::from_rows({-1, 0, 0, 5, 0, 1, 0.5, 6, 0, 0, 2, 7})));
}

TEST(Nifti, ScalesItsTimeStepsAndKeepsTheirType) {
  const Scratch scratch;
  NiftiSample header({2, 1, 1, 2});
  header.set<float>(NiftiSample::pixdim, {1, 1, 1, 1, 2.5});
  header.set<float>(NiftiSample::slope, {0.5, -10});
  const DataSpec spec{
      scratch.write("a.nii.gz", deflated(header.bytes + packed<std::int16_t>({2, 4, 6, -8})))};
  const auto source = open_volume(spec);
  EXPECT_EQ(source->header().fields[0].type, ValueType::int16);
  EXPECT_EQ(source->header().times, (std::vector{0.0, 2.5}));
  EXPECT_EQ(values_of(spec, 1), (std::vector{-7.0, -14.0}));
  EXPECT_TRUE(holds(*source, packed<std::int16_t>({6, -8}), 1));
  EXPECT_TRUE(holds(*source, packed<std::int16_t>({2, 4}), 0));
}

TEST(Nifti, RefusesEveryPrefixAndOversizedHeaders) {
  const Scratch scratch;
  const std::string file = NiftiSample({9, 6, 5}).bytes + random_bytes(540);
  EXPECT_TRUE(refuses_every_prefix(scratch.write("a.nii", file)));
  EXPECT_TRUE(refuses_every_prefix(scratch.write("a.nii.gz", deflated(file))));
  const DataSpec huge{
      scratch.write("b.nii.gz", deflated(NiftiSample({9000, 9000, 9000}).bytes + file))};
  EXPECT_TRUE(mentions(error_of([&] { (void)open_source(huge); }), "9000x9000x9000 int16"));
}

}  // namespace weft::test
