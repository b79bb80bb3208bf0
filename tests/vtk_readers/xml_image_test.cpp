#include <fstream>

#include "expectations.h"

namespace weft::test {
namespace {

std::string extent_text(const Box& b) {
  return fmt::format("\"{} {} {} {} {} {}\"", b.low.x, b.high.x - 1, b.low.y, b.high.y - 1, b.low.z,
                     b.high.z - 1);
}

/// Two components for each element, which depend on its index alone.
Numbers pattern_in(const Box& box) {
  Numbers values;
  for (std::int64_t z = box.low.z; z < box.high.z; ++z)
    for (std::int64_t y = box.low.y; y < box.high.y; ++y)
      for (std::int64_t x = box.low.x; x < box.high.x; ++x)
        values.insert(values.end(), {static_cast<double>((x * x * 7 + y * 131 + z * 17) % 9973),
                                     static_cast<double>(-y)});
  return values;
}

std::string pattern_bytes(const Box& box) {
  return encoded_values(ValueType::int16, pattern_in(box), false, false);
}

Box without_last_layers(const Box& box) { return box.grown(0, -1); }

std::string pattern_image(XmlSample sample, const Box& whole, const std::vector<Box>& pieces) {
  std::string body;
  for (const Box& piece : pieces) {
    body += "<Piece Extent=" + extent_text(piece) + "><PointData>";
    body += sample.array("v", ValueType::int16, 2, pattern_in(piece)) + "</PointData><CellData>";
    body += sample.array("v", ValueType::int16, 2, pattern_in(without_last_layers(piece)));
    body += "</CellData></Piece>\n";
  }
  return sample.file("ImageData", "WholeExtent=" + extent_text(whole), body);
}

void expect_pattern(const std::string& bytes, const Box& extent) {
  const Scratch scratch;
  const auto source = open_volume({scratch.write("a.vti", bytes)});
  ASSERT_EQ(source->header().grid.points, extent.size());
  EXPECT_EQ(source->header().grid.to_world.origin, vector_cast<double>(extent.low));
  EXPECT_TRUE(holds(*source, pattern_bytes(extent)));
  ASSERT_EQ(source->header().fields.at(1).association, Association::cell);
  const std::string expected = pattern_bytes(without_last_layers(extent));
  std::string cells(expected.size(), '?');
  source->read(1, 0, source->header().grid.cell_box(), std::as_writable_bytes(std::span(cells)),
               {});
  EXPECT_TRUE(cells == expected);
}

}  // namespace

TEST(Vti, ReadsAnyBoxInEveryEncoding) {
  const Box extent{{-2, 3, 1}, {5, 8, 5}};
  for (const XmlSample& sample : every_xml_encoding()) {
    SCOPED_TRACE(sample.label());
    expect_pattern(pattern_image(sample, extent, {extent}), extent);
  }
}

TEST(Vti, ReadsAnyBoxOfLongRowsAndLargeBlocks) {
  const Box extent{{0, 0, 0}, {1500, 50, 3}};
  for (const XmlSample& sample : {XmlSample{},
                                  XmlSample{XmlSample::appended_raw},
                                  XmlSample{XmlSample::inline_base64},
                                  {XmlSample::appended_base64, "ZLib", false, false, 1 << 30},
                                  {XmlSample::appended_raw, "ZLib", false, true, 300'001},
                                  {XmlSample::appended_raw, "LZ4", false, false, 1 << 30},
                                  {XmlSample::appended_raw, "LZMA", false, false, 600'000}}) {
    SCOPED_TRACE(sample.label());
    expect_pattern(pattern_image(sample, extent, {extent}), extent);
  }
}

TEST(Vti, TellsThePaddingOfATinyArrayFromThatOfItsHeader) {
  const Scratch scratch;
  for (XmlSample sample : every_xml_encoding())
    for (const Numbers& values : {Numbers{7}, Numbers{7, 8}, Numbers{7, 8, 9}}) {
      const std::string extent = fmt::format("Extent='0 {} 0 0 0 0'", values.size() - 1);
      const std::string piece = "<Piece " + extent + "><PointData>" +
                                sample.array("v", ValueType::uint8, 1, values) +
                                "</PointData></Piece>";
      EXPECT_EQ(
          values_of({scratch.write("a.vti", sample.file("ImageData", "Whole" + extent, piece))}),
          values)
          << sample.label();
    }
}

TEST(Vti, JoinsPiecesAndRefusesGaps) {
  const Box whole{{1, 0, 0}, {8, 6, 4}};
  const Box left{{1, 0, 0}, {4, 6, 4}}, front{{3, 0, 0}, {8, 3, 4}}, back{{3, 2, 0}, {8, 6, 4}};
  const XmlSample sample{XmlSample::appended_raw, "ZLib"};
  expect_pattern(pattern_image(sample, whole, {back, left, front}), whole);
  expect_pattern(pattern_image(sample, whole, {back}), back);
  EXPECT_TRUE(mentions(image_error("a.vti", pattern_image(sample, whole, {left, front})),
                       "none of its pieces holds the point (4, 3, 0)"));
}

TEST(Vti, AppliesDirectionSpacingOriginAndExtent) {
  const Scratch scratch;
  std::string text = replaced(small_vti({}), "0 2 0 1 0 1", "1 3 0 1 2 3");
  text = replaced(text, R"(Origin="0 0 0" Spacing="1 1 1")",
                  R"(Origin="10 20 30" Spacing="2 3 4" Direction="0 -1 0 1 0 0 0 0 1")");
  EXPECT_TRUE(placed_at({scratch.write("a.vti", text)},
                        {{{0, 2, 0}, {-3, 0, 0}, {0, 0, 4}}, {10, 22, 38}}));
}

TEST(Vti, ListsTheActiveScalarsFirstAndKnowsItsTime) {
  XmlSample sample;
  std::string text =
      replaced(small_vti({}), "</PointData>",
               "<Array type='String' Name='s' format='ascii'>0</Array>"
               "</PointData><CellData Scalars='a &amp; b'>" +
                   sample.array("a &amp; b", ValueType::uint8, 1, {7, 9}) + "</CellData>");
  text = replaced(text, "<Piece",
                  "<FieldData>" + sample.array("TimeValue", ValueType::float64, 1, {2.5}) +
                      "</FieldData><Piece");
  const Scratch scratch;
  const VolumeHeader header = open_volume({scratch.write("a.vti", text)})->header();
  ASSERT_EQ(header.fields.size(), 2);
  EXPECT_EQ(header.fields[0].name, "a & b");
  EXPECT_EQ(header.fields[0].type, ValueType::uint8);
  EXPECT_EQ(header.times, Numbers{2.5});
}

TEST(Vti, ReadsAlikeHoweverItIsTyped) {
  const Scratch scratch;
  for (const auto place :
       {XmlSample::ascii, XmlSample::inline_base64, XmlSample::appended_base64}) {
    const std::string text = small_vti({place});
    std::vector<std::string> files = spellings_of(text);
    files.insert(files.end(),
                 {replaced(text, "\"", "'"), replaced(text, "=\"", " = \""),
                  replaced(text, "?>", "?><!-- it's > <VTKFile> -->"),
                  replaced(text, "Name=\"v\"", "Name=\"v > 'w'\""),
                  replaced(text, "\"0 2 0 1 0 1\"", "\"  +0 2\r\n0 1\t0 1 \""),
                  replaced(replaced(text, "ascii\">", "ascii\"><InformationKey>5</InformationKey>"),
                           "</DataArray>",
                           "<InformationKey><Value>1</Value></InformationKey></DataArray>")});
    for (const std::string& bytes : files)
      EXPECT_EQ(values_of({scratch.write("a.VTI", bytes)}), zero_to_eleven) << bytes;
  }
}

TEST(Vti, DecodesOnlyTheBlocksOfItsBox) {
  const Scratch scratch;
  std::string bytes = small_vti({XmlSample::appended_raw, "ZLib", false, false, 24});
  bytes[bytes.rfind("\n</AppendedData>") - 1] ^= 1;
  const DataSpec spec{scratch.write("a.vti", bytes)};
  EXPECT_EQ(bytes_of(*open_volume(spec), {{0, 0, 0}, {3, 2, 1}}),
            binary<float>({0, 1, 2, 3, 4, 5}));
  EXPECT_TRUE(mentions(error_reading(spec), "block 2 of the array 'v'"));
}

TEST(Vti, ReachesPastTwoToThe32Voxels) {
  const Scratch scratch;
  const std::uint64_t voxels = 2048ULL * 2048 * 1100;
  const std::string head =
      "<VTKFile type='ImageData' header_type='UInt64'><ImageData WholeExtent='0 2047 0 2047 0 "
      "1099'>"
      "<Piece Extent='0 2047 0 2047 0 1099'><PointData>"
      "<DataArray type='UInt8' format='appended' offset='0'/></PointData></Piece></ImageData>"
      "<AppendedData encoding='raw'>_" +
      binary({voxels});
  const std::string path = scratch.write("a.vti", head);
  std::filesystem::resize_file(path, head.size() + voxels - 2);  // a hole that takes no space
  std::ofstream(path, std::ios::app) << "yz</AppendedData></VTKFile>";
  EXPECT_EQ(bytes_of(*open_volume({path}), {{2046, 2046, 1099}, {2048, 2048, 1100}}),
            std::string("\0\0yz", 4));
}

TEST(Vti, RefusesEveryCutThatLosesData) {
  const Scratch scratch;
  for (const XmlSample& sample : every_xml_encoding()) {
    if (sample.wide_header || sample.big_endian) continue;
    const std::string bytes = small_vti(sample);
    const std::size_t end = sample.place >= XmlSample::appended_base64
                                ? bytes.rfind("\n</AppendedData>")
                                : bytes.size() - 1;
    EXPECT_TRUE(refuses_every_prefix(scratch.write("a.vti", bytes.substr(0, end))))
        << sample.label();
  }
}

TEST(Vti, RefusesSizesThatItsDataDoesNotHave) {
  for (const XmlSample& sample : every_xml_encoding())
    for (const char* extent : {"0 1 0 1 0 1", "0 3 0 1 0 1", "0 29999 0 29999 0 29999"})
      EXPECT_TRUE(mentions(image_error("a.vti", replaced(small_vti(sample), "0 2 0 1 0 1", extent)),
                           "the array 'v'"))
          << sample.label() << ", " << extent;
  const std::string packed_image = small_vti({XmlSample::appended_raw, "ZLib"});
  EXPECT_TRUE(
      mentions(image_error("a.vti", replaced(packed_image, binary({2, 40}), binary({2, 1 << 30}))),
               "cannot decode"));
  EXPECT_TRUE(mentions(image_error("a.vti", replaced(packed_image, "ZLib", "Zip")), "vtkZip"));
  EXPECT_TRUE(mentions(
      image_error("a.vti", replaced(small_vti({XmlSample::inline_base64}), "AIA/", "AI!/")),
      "base64"));
}

}  // namespace weft::test
