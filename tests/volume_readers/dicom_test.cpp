#include "fixtures.h"
#include "samples.h"

namespace weft::test {

using Dicom = DicomSample;

class DicomFolder : public testing::Test {
 protected:
  static constexpr std::size_t slice_bytes = 2 * 6 * 4;

  [[nodiscard]] Dicom slice(int index, double z, double y = 20) const {
    Dicom image(6, 4, values_.substr(index * slice_bytes, slice_bytes));
    image.set(Dicom::instance_uid, "UI", fmt::format("1.2.3.{}", index));
    image.set(Dicom::instance, "IS", std::to_string(9 - index));
    image.set(Dicom::position, "DS", fmt::format("10\\{}\\{}", y, z));
    image.set(Dicom::orientation, "DS", R"(1\0\0\0\1\0)");
    image.set(Dicom::pixel_spacing, "DS", R"(0.5\0.25)");
    image.set(Dicom::thickness, "DS", "7");
    return image;
  }

  /// Neither the names nor the instance numbers are in the order of the positions.
  void write_series(const std::function<void(Dicom&, int)>& change = {}) const {
    for (int index = 0; index < 5; ++index) {
      Dicom image = slice(index, -3 + 2 * index);
      if (change) change(image, index);
      scratch_.write(fmt::format("IM{}", index * 3 % 5), image.bytes());
    }
  }

  const Scratch scratch_;
  const DataSpec folder_{scratch_.path()};
  const std::string values_ = random_bytes(5 * slice_bytes);
};

TEST_F(DicomFolder, IsSortedAndSpacedByPosition) {
  write_series();
  EXPECT_TRUE(holds(folder_, values_));
  EXPECT_TRUE(placed_at(folder_, Affine::from_rows({0.25, 0, 0, 10, 0, 0.5, 0, 20, 0, 0, 2, -3})));
}

TEST_F(DicomFolder, IsShearedIfTheGantryWasTilted) {
  write_series([&](Dicom& image, int index) { image = slice(index, 2 * index, index); });
  EXPECT_TRUE(placed_at(folder_, Affine::from_rows({0.25, 0, 0, 10, 0, 0.5, 1, 0, 0, 0, 2, 0})));
}

TEST_F(DicomFolder, KeepsItsTypeUnlessTheSlopeDiffersBetweenSlices) {
  write_series();
  const std::vector<double> stored = values_of(folder_);
  for (const int growth : {0, 1}) {
    write_series([&](Dicom& image, int index) {
      image.set(Dicom::slope, "DS", std::to_string(2 + growth * index));
      image.set(Dicom::intercept, "DS", "-1024");
    });
    std::vector<double> expected = stored;
    for (int at = 0; at < std::ssize(expected); ++at) {
      const int slope = 2 + growth * (at / 24);
      expected[at] = expected[at] * slope - 1024;
    }
    EXPECT_EQ(values_of(folder_), expected);
    EXPECT_EQ(open_volume(folder_)->header().fields[0].type,
              growth == 0 ? ValueType::int16 : ValueType::float32);
    EXPECT_TRUE(holds(folder_, bytes_of(folder_)));
  }
}

TEST_F(DicomFolder, PassesOverWhatIsNotASlice) {
  write_series();
  scratch_.write("README.txt", std::string(300, 'x'));
  scratch_.write("._IM0.dcm", "from a Mac");
  scratch_.write("DICOMDIR", "index");
  scratch_.write("IM0 copy", slice(0, -3).bytes());
  Dicom report = slice(0, 50), localiser = slice(0, 60), screenshot = slice(0, 70);
  report.elements.erase(Dicom::pixels);
  report.set(Dicom::storage_class, "UI", "1.2.840.10008.5.1.4.1.1.88.11");
  localiser.set(Dicom::image_type, "CS", R"(ORIGINAL\PRIMARY\LOCALIZER)");
  screenshot.set(Dicom::series_uid, "UI", "1.9");
  scratch_.write("report.dcm", report.bytes());
  scratch_.write("scout.dcm", localiser.bytes());
  scratch_.write("dose.dcm", screenshot.bytes());
  EXPECT_TRUE(holds(folder_, values_));
}

TEST_F(DicomFolder, ListsItsSeriesAndOpensTheOneOfANamedFile) {
  write_series([](Dicom& image, int index) {
    if (index < 3) return;
    image.set(Dicom::series_uid, "UI", "1.9");
    image.set(Dicom::description, "LO", "Bone");
  });
  EXPECT_TRUE(mentions(error_reading(folder_), "2 DICOM series"));
  EXPECT_TRUE(mentions(error_reading(folder_), "'Bone', 2 files"));
  EXPECT_TRUE(holds({scratch_.path("IM0")}, values_.substr(0, 3 * slice_bytes)));
  EXPECT_TRUE(holds({scratch_.path("IM4")}, values_.substr(3 * slice_bytes)));
}

TEST_F(DicomFolder, TakesRepeatedPositionsAsTimeSteps) {
  for (int index = 0; index < 4; ++index)
    scratch_.write(std::to_string(index), slice(index, index % 2).bytes());
  EXPECT_EQ(open_volume(folder_)->header().times.size(), 2);
  EXPECT_TRUE(holds(folder_, values_.substr(0, 2 * slice_bytes), 1));
}

TEST_F(DicomFolder, NamesSlicesThatDoNotFit) {
  write_series(
      [&](Dicom& image, int index) { image = slice(index, index < 3 ? index : index + 1); });
  EXPECT_TRUE(mentions(error_reading(folder_), "uneven, from 1 to 2"));
  EXPECT_TRUE(holds({.path = folder_.path, .spacing = {{1, 1, 1}}}, values_));
  write_series([](Dicom& image, int index) {
    if (index == 2) image.set(Dicom::orientation, "DS", R"(0\1\0\1\0\0)");
  });
  EXPECT_TRUE(mentions(error_reading(folder_), "differ in orientation"));
  write_series([](Dicom& image, int index) {
    image.set_words({{Dicom::rows, index == 2 ? 3 : 4}});
  });
  EXPECT_TRUE(mentions(error_reading(folder_), "6x3x1"));
  write_series([](Dicom& image, int) { image.set_words({{Dicom::rows, 60000}}); });
  EXPECT_TRUE(mentions(error_reading(folder_), "6x60000"));
}

TEST_F(DicomFolder, RefusesEveryPrefixOfItsLastSlice) {
  write_series();
  EXPECT_TRUE(refuses_every_prefix(folder_, scratch_.write("last.dcm", slice(0, 7).bytes())));
}

TEST(DicomFiles, PlaceEachFrameOfAnEnhancedImage) {
  const Scratch scratch;
  Dicom image(1, 1, packed<std::int16_t>({1, 2, 3}));
  image.set(Dicom::frames, "IS", "3");
  const auto group = [](Dicom::Tag sequence, Dicom::Tag tag, const std::string& value) {
    return Dicom::item(
        Dicom::element(sequence, "SQ", Dicom::item(Dicom::element(tag, "DS", value))));
  };
  image.set(Dicom::shared_groups, "SQ",
            group(Dicom::pixel_measures, Dicom::pixel_spacing, R"(2\3)"));
  std::string frames;
  for (const int z : {8, 0, 4})
    frames += group(Dicom::plane_position, Dicom::position, fmt::format("0\\0\\{}", z));
  image.set(Dicom::frame_groups, "SQ", frames);
  const DataSpec spec{scratch.write("a.dcm", image.bytes())};
  EXPECT_EQ(values_of(spec), (std::vector<double>{2, 3, 1}));
  EXPECT_TRUE(placed_at(spec, Affine::scaling({3, 2, 4})));
}

TEST(DicomFiles, DropUnusedBitsAndInterleaveColourPlanes) {
  const Scratch scratch;
  Dicom image(2, 1, packed<std::uint16_t>({0x0FFF, 0x8005}));
  image.set_words({{Dicom::bits_stored, 12}, {Dicom::high_bit, 11}});
  EXPECT_EQ(values_of({scratch.write("a.dcm", image.bytes())}), (std::vector<double>{-1, 5}));

  image.set(Dicom::pixels, "OB", packed<std::uint8_t>({1, 2, 3, 4, 5, 6}));
  image.set(Dicom::photometric, "CS", "RGB");
  image.set_words({{Dicom::samples, 3},
                   {Dicom::planar, 1},
                   {Dicom::bits_allocated, 8},
                   {Dicom::bits_stored, 8},
                   {Dicom::high_bit, 7}});
  EXPECT_TRUE(
      holds({scratch.write("a.dcm", image.bytes())}, packed<std::uint8_t>({1, 3, 5, 2, 4, 6})));
}

}  // namespace weft::test
