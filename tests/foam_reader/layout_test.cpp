#include "foam_reader/expectations.h"

namespace weft::test {
namespace {

using Names = std::vector<std::string>;

template <class Named>
Names names_of(const std::vector<Named>& all) {
  Names names;
  for (const Named& one : all) names.push_back(one.name);
  return names;
}

TEST(FoamLayout, ReadsEveryKindOfDecomposition) {
  for (const FoamStyle& style : {FoamStyle{}, {.binary = true}}) {
    const auto parts = subdomains_of(small_box, 3, style);
    CaseFiles in_groups = collated({parts[0]}, "processors3_0-0/");
    in_groups.merge(collated({parts[1], parts[2]}, "processors3_1-2/"));
    CaseFiles mixed = in_own_folders(subdomains_of(small_box, 3, style, {}));
    for (const auto& file : collated(parts, "processors3/"))
      if (file.first.starts_with("processors3/1/")) mixed.insert(file);
    for (const CaseFiles& files : {in_own_folders(parts), collated(parts, "processors3/"),
                                   gzipped(collated(parts, "processors3/")), in_groups, mixed}) {
      const WrittenCase written(files);
      const CellHeader header = written.source->header(0);
      EXPECT_EQ(header.pieces.size(), 3u);
      EXPECT_EQ(names_of(header.patches), (Names{"inlet", "outlet", "walls"}));
      EXPECT_EQ(header.patches[2].groups, (Names{"solid", "wall"}));
      EXPECT_EQ(names_of(header.fields), (Names{"U", "p", "q"}));
      expect_box(*written.source, small_box);
    }
  }
}

TEST(FoamLayout, TakesEachTimeFromTheCopyThatHasIt) {
  CaseFiles files = case_of(FoamBox(small_box), {}, {0, 0.5, 2});
  files.merge(in_own_folders(subdomains_of(small_box, 2, {}, {0.5, 2, 10})));
  files["2/more"] = files["2/p"];
  files["0.5/notes"] = "not a field";
  files["0.5/p.orig"] = files["0.5/U_0"] = files["0.orig/p"] = files["2/p"];
  const WrittenCase written(files);
  ASSERT_EQ(written.source->times(), (std::vector{0., 0.5, 2., 10.}));
  const std::size_t pieces[]{1, 2, 1, 2};
  for (std::size_t time = 0; time < 4; ++time) {
    EXPECT_EQ(written.source->header(time).pieces.size(), pieces[time]);
    expect_box(*written.source, small_box, time);
  }
}

TEST(FoamLayout, IgnoresTimesThatHaveNoMesh) {
  CaseFiles files = in_own_folders(subdomains_of(small_box, 2, {}));
  add_files(files, "0/", FoamBox(small_box).fields({}, 0));
  EXPECT_EQ(WrittenCase(files).source->times(), std::vector{1.});
}

TEST(FoamLayout, OpensAMeshWithoutTimesByAFileBesideIt) {
  const WrittenCase written(case_of(FoamBox(small_box), {}, {}));
  const auto source = open_case(written.scratch.write("case.foam", ""));
  EXPECT_TRUE(source->times().empty());
  EXPECT_EQ(read_shares(*source, 0, 1)[0].faces.cell_count, 24u);
}

TEST(FoamLayout, ShowsALoneSubdomainsProcessorPatches) {
  const WrittenCase written(in_own_folders(subdomains_of(small_box, 2, {})));
  EXPECT_EQ(names_of(open_case(written.scratch.path("processor1"))->header(0).patches),
            (Names{"inlet", "outlet", "walls", "before"}));
}

TEST(FoamLayout, ListsACaseByItsFirstSubdomainAlone) {
  const WrittenCase written(in_own_folders({subdomains_of(small_box, 2, {})[0]}));
  written.scratch.write("processor2999/unrelated", "");
  written.source->refresh();
  EXPECT_EQ(written.source->header(0).pieces.size(), 3000u);
}

TEST(FoamLayout, OpensByAnotherRanksSurvey) {
  const WrittenCase written(in_own_folders(subdomains_of(small_box, 3, {})));
  const DataSpec spec{written.scratch.path("")};
  const std::string surveyed = survey(spec);
  EXPECT_EQ(surveyed.find("processor1"), std::string::npos);
  written.scratch.write("processor7/unrelated", "");
  const Source source = open_source(spec, surveyed);
  EXPECT_EQ(std::get<std::unique_ptr<CellSource>>(source)->header(0).pieces.size(), 3u);
}

TEST(FoamLayout, FollowsMovingAndChangingMeshes) {
  const FoamBox box(small_box), finer({5, 3, 3});
  CaseFiles files = case_of(box, {}, {0, 1, 2, 3});
  files["2/polyMesh/points"] = box.points({}, {10, 0, 0});
  add_files(files, "4/polyMesh/", finer.mesh({}));
  for (const int time : {4, 5}) add_files(files, fmt::format("{}/", time), finer.fields({}, time));
  const WrittenCase written(files);
  CellSource& source = *written.source;
  for (std::size_t time = 1; time <= 5; ++time) {
    const CellHeader before = source.header(time - 1), now = source.header(time);
    EXPECT_EQ(now.faces_version != before.faces_version, time == 4);
    EXPECT_EQ(now.points_version != before.points_version, time == 2 || time == 4);
  }
  const auto piece = source.open({}, 0);
  EXPECT_EQ(piece->read_faces().cell_count, 24u);
  EXPECT_EQ(piece->read_points(3).as<Vec3>()[0].x, 10);
  EXPECT_EQ(piece->read_points(1).as<Vec3>()[0].x, 0);
  expect_box(source, {5, 3, 3}, 5);
}

TEST(FoamLayout, ReadsRegionsButNotTheMeshTheyWereSplitFrom) {
  const FoamBox air(small_box), solid({1, 1, 2});
  CaseFiles files = case_of(FoamBox({2, 2, 2}), {});
  add_files(files, "constant/air/polyMesh/", air.mesh({}));
  add_files(files, "constant/solid/polyMesh/", solid.mesh({}));
  add_files(files, "1/air/", air.fields({}, 1));
  files["1/solid/T"] = solid.fields({}, 1)["p"];
  EXPECT_EQ(WrittenCase(files).source->header(0).zones,
            (Names{"region0", "floor", "air", "solid"}));

  files["constant/air/polyMesh/cellRegionAddressing"] = "";
  const WrittenCase written(files);
  const CellHeader header = written.source->header(0);
  ASSERT_EQ(header.pieces.size(), 2u);
  EXPECT_NE(header.pieces[0].region, header.pieces[1].region);
  EXPECT_EQ(header.patches[3].name, "solid/inlet");
  EXPECT_EQ(header.patches[3].groups, Names{"inlet"});
  const auto shares = read_shares(*written.source, 0, 1);
  EXPECT_EQ(shares[1].faces.boundary[0].patch, 3);
  EXPECT_EQ(shares[1].zones.at("solid").size(), 2u);
  EXPECT_TRUE(shares[1].zones.at("air").empty());
  EXPECT_TRUE(shares[1].fields.at("p").values.values.empty());
  EXPECT_EQ(shares[1].fields.at("T").values.elements(), 2u);
}

TEST(FoamLayout, GivesProcessorCyclicFacesBackToTheirPatch) {
  CaseFiles files = in_own_folders(subdomains_of(small_box, 2, {}));
  std::string& boundary = files["processor0/constant/polyMesh/boundary"];
  boundary = replaced(boundary, "type processor;", "type processorCyclic; referPatch outlet;");
  const auto shares = read_shares(*WrittenCase(files).source, 0, 1);
  const FaceRun& run = shares[0].faces.boundary.back();
  EXPECT_EQ(run.patch, 1);
  EXPECT_TRUE(std::isnan(
      shares[0].fields.at("p").boundary.as<float>()[run.begin - shares[0].faces.inner_count()]));
}

TEST(FoamLayout, LeavesOutFacesThatAnotherPatchRepeats) {
  CaseFiles files = case_of(FoamBox(small_box), {});
  std::string& boundary = files["constant/polyMesh/boundary"];
  boundary = replaced(boundary, "type patch;", "type cyclicACMI;");
  const auto shares = read_shares(*WrittenCase(files).source, 0, 1);
  EXPECT_TRUE(shares[0].is_consistent());
  EXPECT_EQ(shares[0].faces.boundary[0].patch, 1);
}

TEST(FoamLayout, FindsAParticlesFaceBehindAPatchThatIsLeftOut) {
  CaseFiles files = case_of(FoamBox(small_box), {}, {0, 1});
  const CellFaces faces = std::move(read_shares(*WrittenCase(files).source, 0, 1)[0].faces);
  files["1/lagrangian/spray/coordinates"] =
      fmt::format("{}1((0.1 0.2 0.3 0.4) {} {} 1)", FoamStyle().header("Cloud<parcel>"),
                  faces.owners.span().back(), faces.count() - 1);
  const auto place = [&] { return read_shares(*WrittenCase(files).source, 1, 1)[1].point(0, 0); };
  const Vec3 plain = place();
  std::string& boundary = files["constant/polyMesh/boundary"];
  boundary = replaced(boundary, "type patch;", "type cyclicACMI;");
  EXPECT_EQ(place(), plain);
}

TEST(FoamLayout, TellsWhenTheNewestTimeIsWritten) {
  for (const FoamStyle& style : {FoamStyle{}, {.binary = true}}) {
    auto parts = subdomains_of(small_box, 2, style, {1, 2});
    for (CaseFiles& part : parts)
      part["1/polyMesh/points"] = part["2/polyMesh/points"] = part["constant/polyMesh/points"];
    for (const CaseFiles& all :
         {in_own_folders(parts), gzipped(in_own_folders(parts)), collated(parts, "processors2/")}) {
      CaseFiles old, coming;
      for (const auto& file : all)
        if (file.first.find("phi") == std::string::npos)
          (file.first.find("/2/") == std::string::npos ? old : coming).insert(file);
      const WrittenCase written(old);
      EXPECT_TRUE(written.source->is_complete(0));
      for (const auto& [name, bytes] : coming) {
        for (const std::size_t size : {std::size_t{0}, bytes.size() / 2, bytes.size() - 1}) {
          written.scratch.write(name, bytes.substr(0, size));
          written.source->refresh();
          ASSERT_FALSE(written.source->is_complete(1)) << name << " cut at " << size;
        }
        written.scratch.write(name, bytes);
        EXPECT_EQ(written.source->is_complete(1), name == coming.rbegin()->first) << name;
        EXPECT_EQ(
            written.source->is_part_complete(1, 0, 2) && written.source->is_part_complete(1, 1, 2),
            name == coming.rbegin()->first);
      }
      expect_box(*written.source, small_box, 1);
    }
  }
}

}  // namespace
}  // namespace weft::test
