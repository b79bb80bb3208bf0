#include <array>
#include <span>

#include "expectations.h"
#include "io/vtk/decompressor.h"

namespace weft::test {

TEST(Vtp, ReadsEveryKindOfCellInEveryEncoding) {
  for (const XmlSample& sample : every_xml_encoding()) {
    SCOPED_TRACE(sample.label());
    expect_sample_mesh(read_mesh("a.vtp", small_vtp(sample)));
  }
  EXPECT_TRUE(reads_alike_however_saved("a.vtp", small_vtp({})));
}

TEST(Vtp, JoinsPiecesAndKeepsValuesWithTheirCells) {
  XmlSample sample;
  const std::string pieces =
      poly_piece(sample) + "<Piece NumberOfPoints=\"0\"/>" + poly_piece(sample, 10);
  const MeshFile file = read_mesh("a.vtp", sample.file("PolyData", "", pieces));
  EXPECT_EQ(file.points, 8);
  EXPECT_EQ(file.mesh.lines.to_vector(), (Indices{0, 1, 1, 2, 4, 5, 5, 6}));
  EXPECT_EQ(field_of(file.mesh, "id", Association::cell),
            (Numbers{2, 2, 12, 12, 3, 3, 13, 13, 1, 1, 11, 11, 0, 10}));
  const std::string stray = replaced(poly_piece(sample), "\n3 \n", "\n4 \n") + poly_piece(sample);
  EXPECT_TRUE(mentions(mesh_error("a.vtp", sample.file("PolyData", "", stray)), "damaged"));
}

TEST(Vtp, TakesNeitherClosingTagsNorZerosInTheirPlaceForValues) {
  const std::string whole = small_vtp({XmlSample::appended_raw}), zeros(300, '\0');
  const std::size_t end = whole.find("\n</AppendedData>");
  const std::string start = whole.substr(0, end - 4);
  EXPECT_TRUE(mentions(mesh_error("a.vtp", start + whole.substr(end)), "runs past the end"));
  EXPECT_TRUE(mentions(mesh_error("a.vtp", start + zeros), "ends in zeros"));
  expect_sample_mesh(read_mesh("a.vtp", whole + zeros));
}

TEST(Decompressor, StaysWithinItsInputAfterAnErrorNearItsEnd) {
  std::string damaged(
      "\x78\x01\x63\x60\x60\x60\x64\x60\x60\x60\x02\x62\x06\x7b\x10\x01\xe4\x43\x69\x66\x10\x07\xca"
      "\xa6\xa7\x3c\xad\xec\x05\x79\x87\x14\xb3\x41\xea\x29\x01\xa4\x86\x2b\xc8\x2e\x52\xdc\x47\x4a"
      "\x9c\xd0\xca\x5c\x72\xd2\x0a\x85\x7d\x03\x25\xc1\x3a\x78\xf4\x02\x00\x13\x85\x0d\x79",
      67);
  std::array<std::byte, 828> room{};
  std::span<std::byte> in = std::as_writable_bytes(std::span(damaged)), out = room;
  const auto zlib = decompressor_for(Compression::zlib);
  zlib->start_block();
  EXPECT_NE(zlib->step(in, out), Decompressor::State::finished);
  EXPECT_LE(in.size(), damaged.size());
}

TEST(Vtp, RefusesCutAndDamagedFiles) {
  for (const XmlSample& sample : {XmlSample{}, XmlSample{XmlSample::appended_raw},
                                  XmlSample{XmlSample::appended_base64, "ZLib"}})
    EXPECT_TRUE(survives_every_cut("a.vtp", small_vtp(sample))) << sample.label();
  const auto error_with = [](const char* from, const char* to) {
    return mesh_error("a.vtp", replaced(small_vtp({}), from, to));
  };
  EXPECT_TRUE(mentions(error_with("\"+4\"", "\"4000000000\""), "needs 12000000000"));
  EXPECT_TRUE(mentions(error_with("\n4 \n", "\n5 \n"), "offsets"));
  EXPECT_TRUE(mentions(error_with("\n0 1 2 \n", "\n0 1 9 \n"), "4 points"));
  EXPECT_TRUE(mentions(error_with("\"offsets\"", "\"ends\""), "no 'offsets'"));
  EXPECT_TRUE(mentions(error_with("</Lines>", "</Line>"), "not valid XML"));
}

}  // namespace weft::test
