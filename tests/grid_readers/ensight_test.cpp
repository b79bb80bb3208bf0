#include <tuple>

#include "grid_readers/contents.h"
#include "grid_readers/ensight_samples.h"

namespace weft::test {
namespace {

struct Ensight : testing::Test {
  Scratch scratch;

  std::string write_sample(EnsightForm form) const {
    scratch.write("a.geo", ensight_geometry(form));
    scratch.write("a.cells", ensight_cell_values(form));
    scratch.write("a.nodes", ensight_node_values(form));
    return scratch.write("a.case", ensight_case);
  }
  std::string write_case(const std::string& lines, const std::string& name = "a.case") const {
    return scratch.write(name, "FORMAT\r\ntype: ensight gold\r\nGEOMETRY\r\n" + lines);
  }
  static EnsightFile cube(float size, EnsightForm form = {}) {
    return EnsightFile(form).binary_title().geometry_head().part(1).line("cube").cube_nodes(size);
  }
};

TEST_F(Ensight, ReadsPartsAndVariablesInEachEncoding) {
  for (const EnsightForm form : ensight_forms) {
    const Contents read(write_sample(form));
    EXPECT_EQ(read.zone_cells, (Counts{{"Fluid", 1}, {"wall", 2}, {"block", 1}}));
    EXPECT_NEAR(read.volume, 4, 1e-9);
    EXPECT_EQ(read.patch_areas, (Areas{{"wall", 4}}));
    EXPECT_EQ(defined(read.fields.at("wall heat")), (Values{2, -1, 4, 5}));
    const Values& velocity = read.fields.at("U");
    EXPECT_EQ(velocity.size(), 24);
    EXPECT_EQ(Values(velocity.end() - 3, velocity.end()), (Values{1, -2, 3}));
  }
}

TEST_F(Ensight, RefusesFilesThatAreCutWithinAPart) {
  for (const EnsightForm form : ensight_forms) {
    const std::string path = write_sample(form), values = ensight_node_values(form);
    const std::size_t line_end = form.kind == EnsightForm::text;
    for (auto size = values.size() - line_end; size-- > values.find("coordinates");) {
      std::filesystem::resize_file(scratch.path("a.nodes"), size);
      EXPECT_TRUE(mentions(error_reading(path), line_end ? "a.nodes, line" : "a.nodes, byte"))
          << size;
    }
    write_sample(form);
    for (auto size = std::ssize(ensight_geometry(form)) - 2; size >= 0; size -= 7) {
      std::filesystem::resize_file(scratch.path("a.geo"), size);
      EXPECT_TRUE(mentions(error_reading(path), scratch.path("a."))) << size;
    }
  }
}

TEST_F(Ensight, RefusesACaseFileThatIsCutWithinAKey) {
  write_sample(ensight_forms[0]);
  const std::string cut = "FORMAT\ntype: ensight gold\nGEOMETRY\nmodel: a.geo\nVARIABLE\nscalar ";
  EXPECT_TRUE(mentions(error_reading(scratch.write("cut.case", cut)), "line 6: the file is cut"));
}

TEST_F(Ensight, RefusesAGeometryThatLacksWhatAVariableHasWithoutReadingAField) {
  for (const EnsightForm form : ensight_forms) {
    const std::string path = write_sample(form), geometry = ensight_geometry(form);
    const auto header_error = [&] {
      return error_of([&] {
        std::ignore = std::get<std::unique_ptr<CellSource>>(open_source({path}))->header(0);
      });
    };
    for (const std::string& lost :
         {EnsightFile(form).part(3).bytes, EnsightFile(form).line("bar2").bytes}) {
      scratch.write("a.geo", geometry.substr(0, geometry.find(lost)));
      EXPECT_TRUE(mentions(header_error(), "a.geo is cut short"));
    }
    scratch.write("a.geo", geometry);
    scratch.write("a.cells", "");
    EXPECT_EQ(header_error(), "no error");
  }
}

TEST_F(Ensight, RefusesAVariableThatIsMissingBareOrEndsInZeros) {
  const EnsightForm form{EnsightForm::c_binary};
  const std::string path = write_sample(form), values = ensight_cell_values(form);
  const std::string start = values.substr(0, values.find(EnsightFile(form).part(7).bytes));
  scratch.write("a.cells", start + std::string(values.size() - start.size(), '\0'));
  EXPECT_TRUE(mentions(error_reading(path), "found zeros"));
  scratch.write("a.cells", values.substr(0, 80));
  EXPECT_TRUE(mentions(error_reading(path), "a.cells, byte 80: the file is cut short"));
  std::filesystem::remove(scratch.path("a.cells"));
  EXPECT_TRUE(mentions(error_reading(path), "a.case names"));
}

TEST_F(Ensight, ChecksCountsBeforeTakingMemory) {
  EnsightFile file({EnsightForm::c_binary});
  file.binary_title()
      .geometry_head()
      .part(1)
      .line("vast")
      .line("coordinates")
      .integers({INT32_MAX});
  scratch.write("a.geo", file.bytes);
  EXPECT_TRUE(mentions(error_reading(write_case("model: a.geo")), "a.geo, byte 648"));
}

TEST_F(Ensight, ReadsUniformAndCurvilinearBlocksAndTensors) {
  EnsightFile file({});
  file.geometry_head().part(1).line("").line("block uniform range").integers({9, 9, 9});
  file.integers({3, 4, 1, 2, 5, 6}).reals({0, 0, 0}).reals({1, 2, 3});
  file.part(2).line("sheet").line("block").integers({2, 2, 1});
  scratch.write("a.geo", file.reals({0, 2, 0, 2, 0, 0, 1, 1, 0, 0, 0, 0}).bytes);
  scratch.write(
      "s", EnsightFile({}).line("s").part(2).line("block").reals({11, 22, 33, 12, 13, 23}).bytes);
  const Contents read(write_case("model: a.geo\nVARIABLE\ntensor symm per element: s s"));
  EXPECT_EQ(read.zone_cells, (Counts{{"part_1", 1}, {"sheet", 1}}));
  EXPECT_NEAR(read.area, 24, 1e-9);
  EXPECT_EQ(read.fields.at("s"), (Values{11, 22, 33, 12, 23, 13}));
}

TEST_F(Ensight, MergesTimeSetsAndMovesCoordinates) {
  scratch.write("g.05", cube(1).hexahedron().bytes);
  scratch.write("g.15", cube(2).bytes);
  for (const int step : {1, 4, 9})
    scratch.write(fmt::format("p00{}", step),
                  EnsightFile({}).line("p").part(1).line("hexa8").reals({1.F * step}).bytes);
  const std::string path = write_case(R"(model: 1 g.** change_coords_only
VARIABLE
scalar per element: 2 p p***
TIME
time set: 1 of the mesh
number of steps: 2
filename start number: 5
filename increment: 10
time values: 0 2
time set: 2
number of steps: 3
filename numbers: 1 4
  9
time values:
0.0 1.0
3.0)");
  const Contents first(path, 0), second(path, 1), third(path, 2);
  EXPECT_EQ(first.times, (Values{0, 1, 2, 3}));
  EXPECT_EQ(first.header.points_version, second.header.points_version);
  EXPECT_NE(first.header.points_version, third.header.points_version);
  EXPECT_EQ(first.header.faces_version, third.header.faces_version);
  EXPECT_NEAR(third.volume, 8, 1e-9);
  EXPECT_EQ(third.fields.at("p"), Values{4});
}

TEST_F(Ensight, FindsChangingGeometryInOneFile) {
  for (const EnsightForm form : ensight_forms) {
    EnsightFile file(form);
    file.binary_title();
    for (const float size : {1.F, 3.F}) {
      file.line("BEGIN TIME STEP").geometry_head().part(1).line("cube").cube_nodes(size);
      file.hexahedron().line("END TIME STEP");
    }
    scratch.write("all.geo", file.bytes);
    const std::string path = write_case(
        "model: 1 1 all.geo\nTIME\ntime set: 1\nnumber of steps: 2\ntime values: 1 2\n"
        "FILE\nfile set: 1\nnumber of steps: 2\n");
    const Contents first(path, 0), last(path, 1);
    EXPECT_NEAR(last.volume, 27, 1e-9);
    EXPECT_NE(first.header.faces_version, last.header.faces_version);
  }
}

TEST_F(Ensight, JoinsTheServersOfOnePart) {
  for (const int server : {1, 2}) {
    scratch.write(fmt::format("{}.geo", server), cube(server).hexahedron().bytes);
    write_case(fmt::format("model: {}.geo", server), fmt::format("s{}.case", server));
  }
  const std::string head = "FORMAT\ntype: master_server gold\nSERVERS\nnumber of servers: 2\n";
  const std::string first = head + "data_path: elsewhere\ncasefile: s1.case\n";
  for (const std::string& text :
       {first + "casefile: s2.case\n", head + "casefile: s*.case\nfilename start number: 1\n"}) {
    const Contents read(scratch.write("a.sos", text));
    EXPECT_NEAR(read.volume, 9, 1e-9);
    EXPECT_EQ(read.header.pieces.at(0).region, read.header.pieces.at(1).region);
  }
  EXPECT_TRUE(mentions(error_reading(scratch.write("a.sos", first)), "1 case files for 2 servers"));
}

TEST_F(Ensight, ReadsVersion6) {
  const std::string path = scratch.write(
      "a.case",
      "FORMAT\ntype: ensight\nGEOMETRY\nmodel: a.geo\nVARIABLE\nvector per node: U a.U\n");
  for (const EnsightForm form : ensight_forms) {
    EnsightFile file(form);
    file.binary_title().geometry_head("given").line("coordinates").integers({3});
    if (form.kind == EnsightForm::text)
      file.integers({30})
          .reals({0, 0, 0})
          .integers({10})
          .reals({-2, 0, 0})
          .integers({20})
          .reals({0, -3, 0});
    else
      file.integers({30, 10, 20}).reals({0, 0, 0, -2, 0, 0, 0, -3, 0});
    file.line("part 1").line("plate").line("tria3").integers({1}).integers({77});
    scratch.write("a.geo", file.integers(form.kind == EnsightForm::text ? std::vector{10, 20, 30}
                                                                        : std::vector{2, 3, 1})
                               .bytes);
    scratch.write("a.U", EnsightFile(form).line("U").reals({1, 2, 3, 4, 5, 6, 7, 8, 9}).bytes);
    const Contents read(path);
    EXPECT_NEAR(read.patch_areas.at("plate"), 3, 1e-6);
    EXPECT_EQ(read.fields.at("U"), (Values{1, 2, 3, 4, 5, 6, 7, 8, 9}));
  }
}

TEST_F(Ensight, NamesTheLineOfAFaultInTheCaseFile) {
  EXPECT_TRUE(mentions(error_reading(write_case("model: 1 g*\n")), "a.case, line 4: its time set"));
  EXPECT_TRUE(mentions(
      error_reading(write_case("model: g*\ntime set: 1\nnumber of steps: 3\ntime values: 1 2")),
      "a.case, line 5: the time set does not list its 3 steps"));
  EXPECT_TRUE(mentions(error_reading(write_case("")), "no 'model:' line"));
}

}  // namespace
}  // namespace weft::test
