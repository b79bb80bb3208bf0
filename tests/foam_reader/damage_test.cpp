#include "foam_reader/expectations.h"

namespace weft::test {
namespace {

/// Every third prefix of every file that is read must be refused by name.
void expect_cuts_refused(const CaseFiles& files) {
  const WrittenCase written(files);
  std::size_t phase = 0;
  for (const auto& [name, bytes] : files) {
    if (name.find("phi") != std::string::npos) continue;
    for (std::size_t size = phase++ % 3; size < bytes.size(); size += 3) {
      written.scratch.write(name, bytes.substr(0, size));
      const std::string error =
          error_of([&] { read_shares(*open_case(written.scratch.path()), 0, 1); });
      ASSERT_TRUE(mentions(error, name)) << "cut at " << size;
      ASSERT_TRUE(name.ends_with(".gz") || mentions(error, ", line ") ||
                  mentions(error, ", offset "))
          << error;
    }
    written.scratch.write(name, bytes);
  }
}

TEST(FoamDamage, RefusesCutFiles) {
  for (const FoamStyle& style : {FoamStyle{}, {.binary = true}}) {
    CaseFiles files = case_of(FoamBox({2, 1, 1}), style);
    expect_cuts_refused(style.binary ? collated(subdomains_of({2, 1, 1}, 2, style), "processors2/")
                                     : gzipped(files));
    add_files(files, "1/lagrangian/spray/", cloud_files(style, true));
    expect_cuts_refused(files);
  }
}

TEST(FoamDamage, ChecksCountsAndIndices) {
  struct Damage {
    const char *file, *from, *to, *message;
  };
  const Damage damages[]{
      {"faces", "4(1 4 10 7)", "4(1 4 12 7)",
       "faces, line 10: expected a number from 0 to below 12, but found 12"},
      {"faces", "4(1 4 10 7)", "4(1 4 -1 7)", "but found -1"},
      {"faces", "4(1 4 10 7)", "2(1 4)", "3 points or more"},
      {"faces", "4(1 4 10 7)", "2000000000(1 4 10 7)", "fewer points than it says"},
      {"faces", "11\n(", "99999999999\n(", "should have 99999999999 items, but has 11"},
      {"points", "(1 0 0)", "(1 O 0)", "points, line 11: expected a number, but found 'O'"},
      {"points", "(1 0 0)", "(1 0)", "points, line 11: expected a number, but found ')'"},
      {"points", "12\n(", "999999999999{(0 0 0)} (", "one value cannot stand for this list"},
      {"owner", "11\n(", "999999999999{0} (", "has 999999999999 items, but there are 11 faces"},
      {"neighbour", "(1)", "(4000000000)", "below 11, but found 4000000000"},
      {"boundary", "startFace 2", "startFace 3", "starts at face 3, but the one before ends at 2"},
      {"boundary", "nFaces 8", "nFaces 9", "there are 12 faces by the boundary file"},
      {"cellZones", "(0\n1)", "(0\n2)", "below 2, but found 2"}};
  for (const auto& [file, from, to, message] : damages)
    for (const int parts : {1, 2}) {
      CaseFiles files = case_of(FoamBox({2, 1, 1}), {});
      std::string& text = files[fmt::format("constant/polyMesh/{}", file)];
      text = replaced(text, from, to);
      EXPECT_TRUE(mentions(error_reading(files, parts), message));
    }
}

TEST(FoamDamage, GivesTheOffsetOfABadBinaryIndex) {
  CaseFiles files = case_of(FoamBox(small_box), {.binary = true});
  std::string& faces = files["constant/polyMesh/faces"];
  faces[faces.size() - 2] = '\x80';
  for (const int parts : {1, 2})
    EXPECT_TRUE(mentions(error_reading(files, parts),
                         fmt::format("faces, offset {}: expected a number", faces.size() - 5)));
}

TEST(FoamDamage, RefusesAFieldOfAnotherMesh) {
  CaseFiles files = case_of(FoamBox(small_box), {});
  files["1/p"] = FoamBox({2, 1, 1}).fields({}, 1)["p"];
  EXPECT_TRUE(mentions(error_reading(files),
                       "1/p, line 10: this list has 2 items, but there are 24 cells"));
}

TEST(FoamDamage, RefusesAFileOfZeros) {
  CaseFiles files = case_of(FoamBox(small_box), {});
  std::ranges::fill(files["1/p"], '\0');
  EXPECT_TRUE(mentions(error_reading(files), "1/p, offset 0: expected the header"));
}

TEST(FoamDamage, NamesWhatIsMissing) {
  const CaseFiles whole = in_own_folders(subdomains_of(small_box, 3, {}));
  const auto without = [&](const char* start) {
    CaseFiles files = whole;
    std::erase_if(files, [&](const auto& file) { return file.first.starts_with(start); });
    return error_reading(files);
  };
  EXPECT_TRUE(mentions(without("processor1/1/p"), "processor1/1/p is missing"));
  EXPECT_TRUE(mentions(without("processor1"), "processor1/constant/polyMesh/"));
  EXPECT_TRUE(mentions(without("processor2"), "leads to subdomain 2, which is missing"));
  EXPECT_TRUE(mentions(error_reading({{"system/controlDict", ""}}), "has no mesh"));
}

TEST(FoamDamage, ListsAVelocityWithoutAHeaderAsAVector) {
  CaseFiles files = case_of(FoamBox(small_box), {});
  files["1/U"].clear();
  EXPECT_EQ(WrittenCase(files).source->header(0).fields[0].components, 3);
  EXPECT_TRUE(mentions(error_reading(files), "1/U, line 1: the file is cut short"));
}

TEST(FoamDamage, DoesNotReadWhatIsNotAskedFor) {
  CaseFiles files = case_of(FoamBox(small_box), {});
  files["1/U"].resize(20);
  const WrittenCase written(files);
  const auto piece = written.source->open({}, 0);
  EXPECT_EQ(piece->read_faces().cell_count, 24u);
  EXPECT_EQ(piece->read_field(written.source->header(0).fields[1], 0).values.elements(), 24u);
}

}  // namespace
}  // namespace weft::test
