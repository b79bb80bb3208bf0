#include "foam_reader/expectations.h"

namespace weft::test {
namespace {

TEST(FoamStorage, ReadsEveryWidthAndByteOrder) {
  for (const int label : {4, 8})
    for (const int scalar : {4, 8})
      for (const FoamStyle& style : {FoamStyle{true, label, scalar},
                                     {true, label, scalar, true},
                                     {true, label, scalar, false, false},
                                     {true, label, scalar, true, true, true}}) {
        SCOPED_TRACE(style.header(""));
        expect_box(*WrittenCase(case_of(FoamBox(small_box), style)).source, small_box);
      }
}

TEST(FoamStorage, ReadsListsOfManyChunks) {
  constexpr Index3 size{41, 29, 37};
  const FoamBox box(size);
  for (const FoamStyle& style :
       {FoamStyle{.early = true}, {.binary = true}, {.binary = true, .early = true}})
    expect_box(*WrittenCase(case_of(box, style)).source, size);
}

TEST(FoamStorage, ReadsLongListsWithCommentsOrOnOneLineOrCompressed) {
  constexpr Index3 size{31, 29, 23};
  CaseFiles files = case_of(FoamBox(size), {});
  for (const char* name : {"constant/polyMesh/faces", "constant/polyMesh/owner", "1/U"}) {
    std::string& text = files[name];
    text.insert(text.find('\n', text.size() * 2 / 3), "// 1 (2)\n/* ) */");
  }
  std::string& points = files["constant/polyMesh/points"];
  std::replace(points.begin() + points.find("\n("), points.end(), '\n', ' ');
  expect_box(*WrittenCase(gzipped(files)).source, size);
}

TEST(FoamStorage, ReadsWindowsText) {
  CaseFiles files;
  for (const auto& [name, text] : case_of(FoamBox(small_box), {})) {
    files[name] = "\xEF\xBB\xBF";
    for (const char c : text) files[name] += c == '\n' ? std::string("\r\n") : std::string(1, c);
  }
  expect_box(*WrittenCase(files).source, small_box);
}

TEST(FoamStorage, SharesOneCellAmongManyRanks) {
  CaseFiles files = case_of(FoamBox({1, 1, 1}), {});
  files["constant/polyMesh/owner"] = FoamStyle().header("labelList") + "6{0}";
  expect_box(*WrittenCase(files).source, {1, 1, 1}, 0, {1, 5});
}

TEST(FoamStorage, SharesAllCellsWhateverTheNoteSays) {
  for (const char* cells : {"5", "24", "1000"}) {
    CaseFiles files = case_of(FoamBox(small_box), {});
    std::string& owner = files["constant/polyMesh/owner"];
    owner = replaced(owner, "class", fmt::format("note \"nPoints:60  nCells:{}\"; class", cells));
    expect_box(*WrittenCase(files).source, small_box);
  }
}

TEST(FoamStorage, NumbersTheSharesPointsAsTheFileDoes) {
  const WrittenCase written(case_of(FoamBox(small_box), {}));
  for (const FoamShare& share : read_shares(*written.source, 0, 3)) {
    ASSERT_EQ(share.numbers.numbers.size(), share.points.elements());
    EXPECT_LT(share.points.elements(), 60u);
    for (std::size_t i = 0; i < share.points.elements(); ++i)
      EXPECT_EQ(share.numbers.numbers[i], dot(share.points.as<Vec3>()[i], Vec3{1, 5, 20}));
  }
}

TEST(FoamStorage, PlacesParticlesInEitherForm) {
  for (const bool barycentric : {false, true})
    for (const FoamStyle& style :
         {FoamStyle{}, {true}, {true, 8, 4, true}, {true, 8, 8, false, false}}) {
      CaseFiles files = case_of(FoamBox(small_box), style, {0, 1});
      add_files(files, "1/lagrangian/spray/", cloud_files(style, barycentric));
      const WrittenCase written(files);
      const CellHeader header = written.source->header(1);
      ASSERT_EQ(header.pieces.size(), 2u);
      EXPECT_TRUE(header.pieces[1].fleeting && !header.pieces[1].counts);
      EXPECT_EQ(header.zones[header.pieces[1].own_zone], "spray");
      EXPECT_EQ(header.faces_version, written.source->header(0).faces_version);
      EXPECT_EQ(read_shares(*written.source, 0, 1)[1].faces.cell_count, 0u);

      const FoamShare share(*written.source, header, {1, 1, 2}, 1);
      ASSERT_TRUE(share.is_consistent());
      ASSERT_EQ(share.faces.cell_count, 2u);
      const Vec3 places[]{{.75, .75, .25}, {.875, .375, .625}};
      for (int i = 0; i < 2; ++i)
        for (int axis = 0; axis < 3; ++axis)
          EXPECT_NEAR(share.point(i, 0)[axis], places[i][axis], 1e-12);
      EXPECT_EQ(share.fields.at("d").values.as<float>()[1], 2);
      EXPECT_EQ(share.fields.at("origId").values.as<float>()[0], 8);
      EXPECT_TRUE(share.fields.at("p").values.values.empty());
    }
}

TEST(FoamStorage, FindsACloudThatMostSubdomainsLack) {
  auto parts = subdomains_of(small_box, 3, {});
  add_files(parts[1], "1/lagrangian/spray/", cloud_files({}, false));
  CaseFiles blocks = collated(subdomains_of(small_box, 3, {}), "processors3/");
  for (const auto& [name, bytes] : cloud_files({}, false))
    blocks["processors3/1/lagrangian/spray/" + name] = fmt::format(
        "{}0\n{}\n({})\n0()", FoamStyle().header("decomposedBlockData"), bytes.size(), bytes);
  for (const CaseFiles& files : {in_own_folders(parts), blocks}) {
    const auto shares = read_shares(*WrittenCase(files).source, 0, 1);
    ASSERT_EQ(shares.size(), 6u);
    for (const int piece : {3, 4, 5})
      EXPECT_EQ(shares[piece].fields.at("d").values.elements(), piece == 4 ? 3u : 0u);
  }
}

TEST(FoamStorage, ReadsWhatOpenFoamWrote) {
  WEFT_SKIP_WITHOUT_REFERENCE_DATA();
  struct Known {
    const char *name, *field;
    std::size_t cells;
    double mean;
  };
  for (const auto& [name, field, cells, mean] : {Known{"cavity", "p", 400, 0.022268551},
                                                 {"elbow", "p", 918, 0.091815718},
                                                 {"flange", "T", 5712, 371.60721},
                                                 {"motorBike", "p", 66316, -15.890068},
                                                 {"movingCone", "p", 1900, 0.57801837}}) {
    const auto source = open_case(reference_data(fmt::format("openfoam/{0}/{0}.foam", name)));
    std::size_t count = 0;
    double sum = 0;
    for (const FoamShare& share : read_shares(*source, source->times().size() - 1, 2)) {
      EXPECT_TRUE(share.is_consistent());
      count += share.faces.cell_count;
      for (std::size_t cell = 0; cell < share.faces.cell_count; ++cell)
        sum += share.fields.at(field).values.as<float>()[cell];
    }
    EXPECT_EQ(count, cells) << name;
    EXPECT_NEAR(sum / cells, mean, 1e-5 * std::abs(mean)) << name;
  }
}

}  // namespace
}  // namespace weft::test
