#include <cgns_io.h>
#include <cgnslib.h>

#include "grid_readers/contents.h"

namespace weft::test {
namespace {

/// Writes node by node, which gives the layouts of all versions whatever the library's own is.
class CgnsWriter {
 public:
  using Integers = std::vector<int>;

  CgnsWriter(const std::string& path, int form, int dimensions = 3) {
    std::filesystem::remove(path);
    EXPECT_EQ(cgio_open_file(path.c_str(), CGIO_MODE_WRITE, form, &file_), 0);
    cgio_get_root_id(file_, &ids_[""]);
    add("CGNSLibraryVersion", "CGNSLibraryVersion_t", "R4", {1}, std::array{4.4F}.data());
    integers("Base", "CGNSBase_t", {dimensions, dimensions});
  }
  ~CgnsWriter() { cgio_close_file(file_); }

  void group(const std::string& name, const char* label) { add(name, label, "MT", {}, nullptr); }
  void integers(const std::string& name, const char* label, const Integers& values) {
    const std::vector<std::int64_t> wide(values.begin(), values.end());
    add(name, label, "I8", {static_cast<cgsize_t>(wide.size())}, wide.data());
  }
  void array(const std::string& name, const Values& values) {
    add(name, "DataArray_t", "R8", {static_cast<cgsize_t>(values.size())}, values.data());
  }
  void words(const std::string& name, const char* label, const std::vector<std::string>& rows) {
    std::string letters;
    for (const std::string& row : rows) letters += row + std::string(32 - row.size(), ' ');
    add(name, label, "C1", {32, static_cast<cgsize_t>(rows.size())}, letters.data());
  }

  void link(const std::string& name, const char* file, const char* target) {
    double id = 0;
    EXPECT_EQ(cgio_create_link(file_, ids_.at("Base"), name.c_str(), file, target, &id), 0);
  }

  /// Later names are within this zone.
  void zone(const std::string& name, const Integers& sizes, const std::vector<Vec3>& points) {
    within_ = "";
    integers("Base/" + name, "Zone_t", sizes);
    within_ = "Base/" + name + "/";
    words("ZoneType", "ZoneType_t", {sizes.size() == 3 ? "Unstructured" : "Structured"});
    group("ZoneBC", "ZoneBC_t");
    grid("GridCoordinates", points);
  }
  void grid(const std::string& name, const std::vector<Vec3>& points) {
    group(name, "GridCoordinates_t");
    for (int axis = 0; axis < 3; ++axis)
      array(name + "/Coordinate" + "XYZ"[axis], along(axis, points));
  }
  void section(const std::string& name, int type, const Integers& range, const Integers& nodes) {
    integers(name, "Elements_t", {type, 0});
    integers(name + "/ElementRange", "IndexRange_t", range);
    integers(name + "/ElementConnectivity", "DataArray_t", nodes);
  }
  void solution(const std::string& name, const std::string& location) {
    group(name, "FlowSolution_t");
    words(name + "/GridLocation", "GridLocation_t", {location});
  }
  void condition(const std::string& name, const std::string& location, const std::string& kind,
                 const Integers& indices) {
    words("ZoneBC/" + name, "BC_t", {"BCWall"});
    words("ZoneBC/" + name + "/GridLocation", "GridLocation_t", {location});
    integers("ZoneBC/" + name + "/" + kind, "IndexArray_t", indices);
  }

 private:
  void add(const std::string& name, const char* label, const char* type,
           const std::vector<cgsize_t>& shape, const void* data) {
    const std::filesystem::path full = within_ + name;
    // libcgns 3.4 reads 33 bytes of each, however short the text.
    const auto padded = [](std::string text) { return text.append(33, '\0'); };
    EXPECT_EQ(cgio_new_node(file_, ids_.at(full.parent_path()), padded(full.filename()).c_str(),
                            padded(label).c_str(), type, std::ssize(shape), shape.data(), data,
                            &ids_[full]),
              0)
        << full;
  }

  int file_ = 0;
  std::string within_;
  std::map<std::string, double> ids_;
};

struct Cgns : testing::Test {
  Scratch scratch;
  std::string path = scratch.path("a.cgns");
};

TEST_F(Cgns, ReadsWhatTheMidLevelLibraryWritesInBothForms) {
  const Listing box = cubes(3, 2, 1);
  for (const int form : {CG_FILE_ADF, CG_FILE_HDF5}) {
    int file = 0, base = 0, zone = 0, solution = 0, index = 0;
    const cgsize_t sizes[9]{4, 3, 2, 3, 2, 1}, inlet[]{1, 1, 1, 1, 3, 2};
    std::filesystem::remove(path);
    cg_set_file_type(form);
    ASSERT_EQ(cg_open(path.c_str(), CG_MODE_WRITE, &file), CG_OK);
    cg_base_write(file, "Base", 3, 3, &base);
    cg_zone_write(file, base, "box", sizes, CGNS_ENUMV(Structured), &zone);
    cg_sol_write(file, base, zone, "flow", CGNS_ENUMV(Vertex), &solution);
    for (int axis = 0; axis < 3; ++axis) {
      const Values values = along(axis, box.points);
      const std::string letter(1, "XYZ"[axis]);
      cg_coord_write(file, base, zone, CGNS_ENUMV(RealDouble), ("Coordinate" + letter).c_str(),
                     values.data(), &index);
      cg_field_write(file, base, zone, solution, CGNS_ENUMV(RealDouble),
                     ("Velocity" + letter).c_str(), values.data(), &index);
    }
    cg_boco_write(file, base, zone, "inlet", CGNS_ENUMV(BCInflow), CGNS_ENUMV(PointRange), 2, inlet,
                  &index);
    cg_close(file);

    const Contents read(path);
    EXPECT_NEAR(read.volume, 6, 1e-9);
    EXPECT_EQ(read.zone_cells, (Counts{{"box", 6}}));
    EXPECT_EQ(read.patch_areas, (Areas{{"inlet", 2}}));
    const Values& velocity = read.fields.at("Velocity");
    EXPECT_EQ(Values(velocity.end() - 3, velocity.end()), (Values{3, 2, 1}));
    expect_cuts_refused(path, 40);
  }
}

TEST_F(Cgns, LeavesOutRindAndFindsTheCellsBehindStructuredBoundaries) {
  {
    CgnsWriter file(path, CGIO_FILE_HDF5);
    file.zone("box", {4, 3, 2, 3, 2, 1, 0, 0, 0}, cubes(3, 2, 1).points);
    file.solution("cells", "CellCenter");
    file.integers("cells/Rind", "Rind_t", {1, 0, 0, 1, 0, 0});
    file.array("cells/p", {0, 1, 2, 3, 0, 4, 5, 6, 0, 0, 0, 0});
    file.condition("a", "Vertex", "PointRange", {4, 3, 2, 4, 1, 1});
    file.condition("b", "JFaceCenter", "PointRange", {1, 3, 1, 2, 3, 1});
    file.condition("c", "Vertex", "PointList", {2, 1, 1, 3, 1, 1, 2, 1, 2, 3, 1, 2});
    file.condition("d", "FaceCenter", "PointRange", {1, 1, 1, 1, 2, 1});
    file.words("ZoneBC/a/FamilyName", "FamilyName_t", {"outlets"});
  }
  const Contents read(path);
  EXPECT_EQ(read.fields.at("p"), (Values{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(read.patch_areas, (Areas{{"a", 2}, {"b", 2}, {"c", 1}, {"d", 2}}));
  EXPECT_EQ(read.patch_fields.at("p"), (Values{3, 6, 4, 5, 2, 1, 4}));
  EXPECT_EQ(read.header.patches[0].groups, std::vector<std::string>{"outlets"});
}

TEST_F(Cgns, TellsCellsFromFacesInMixedSections) {
  {
    CgnsWriter file(path, CGIO_FILE_ADF);
    file.zone("mixed", {12, 2, 0}, cubes(2, 1, 1).points);
    file.section("later", CGNS_ENUMV(PENTA_15), {3, 3},
                 {2, 3, 5, 8, 9, 11, 1, 1, 1, 1, 1, 1, 1, 1, 1});
    file.section("first", CGNS_ENUMV(MIXED), {1, 2},
                 {CGNS_ENUMV(TRI_3), 2, 5, 3, CGNS_ENUMV(HEXA_8), 1, 2, 5, 4, 7, 8, 11, 10});
    file.solution("cells", "CellCenter");
    file.array("cells/p", {10, 20});
    file.condition("floor", "FaceCenter", "PointList", {1});
    file.condition("end", "Vertex", "PointList", {1, 4, 7, 10});
  }
  const Contents read(path);
  EXPECT_NEAR(read.volume, 1.5, 1e-9);
  EXPECT_NEAR(read.patch_areas.at("floor"), 0.5, 1e-9);
  EXPECT_NEAR(read.patch_areas.at("end"), 1, 1e-9);
  EXPECT_EQ(read.patch_fields.at("p"), (Values{20, 10}));
}

TEST_F(Cgns, ReadsPolyhedraInEachLayout) {
  for (const std::string layout : {"offsets", "lengths", "parents"}) {
    {
      CgnsWriter file(path, CGIO_FILE_HDF5);
      file.zone("cube", {8, 1, 0}, cubes(1, 1, 1).points);
      std::vector<int> faces = cube_faces, cell{-1, 2, 3, -4, -5, 6};
      if (layout == "lengths") {
        for (int at = 20; at >= 0; at -= 4) faces.insert(faces.begin() + at, 4);
        cell.insert(cell.begin(), 6);
      }
      file.section("faces", CGNS_ENUMV(NGON_n), {1, 6}, faces);
      if (layout != "lengths")
        file.integers("faces/ElementStartOffset", "DataArray_t", {0, 4, 8, 12, 16, 20, 24});
      if (layout == "parents")
        file.integers("faces/ParentElements", "DataArray_t", {7, 7, 7, 7, 7, 7, 0, 0, 0, 0, 0, 0});
      else
        file.section("cells", CGNS_ENUMV(NFACE_n), {7, 7}, cell);
      if (layout == "offsets") file.integers("cells/ElementStartOffset", "DataArray_t", {0, 6});
      file.condition("lids", "FaceCenter", "PointRange", {1, 2});
    }
    const Contents read(path);
    EXPECT_EQ(read.cells, 1) << layout;
    EXPECT_NEAR(read.volume, 1, 1e-9) << layout;
    EXPECT_EQ(read.patch_areas, (Areas{{"lids", 2}})) << layout;
  }
}

TEST_F(Cgns, FollowsPointersThroughTimeInAFlatZone) {
  {
    CgnsWriter file(path, CGIO_FILE_HDF5, 2);
    file.integers("Base/steps", "BaseIterativeData_t", {2});
    file.array("Base/steps/TimeValues", {0.5, 1.5});
    file.zone("plate", {3, 1, 0}, {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}});
    file.grid("moved", {{0, 0, 0}, {4, 0, 0}, {0, 2, 0}});
    file.section("inside", CGNS_ENUMV(TRI_3), {1, 1}, {1, 2, 3});
    file.section("rim", CGNS_ENUMV(BAR_2), {2, 3}, {1, 2, 2, 3});
    for (const auto& [name, value] : {std::pair{"A", 7.0}, {"B", 8.0}}) {
      file.solution(name, "CellCenter");
      file.array(name + std::string("/p"), {value});
    }
    file.group("steps", "ZoneIterativeData_t");
    file.words("steps/FlowSolutionPointers", "DataArray_t", {"B", "A"});
    file.words("steps/GridCoordinatesPointers", "DataArray_t", {"GridCoordinates", "moved"});
  }
  const Contents first(path, 0), last(path, 1);
  EXPECT_EQ(last.times, (Values{0.5, 1.5}));
  EXPECT_EQ(first.fields.at("p"), Values{8});
  EXPECT_EQ(last.fields.at("p"), Values{7});
  EXPECT_NEAR(last.area, 4, 1e-9);
  EXPECT_EQ(last.patch_faces, (Counts{{"rim", 2}}));
  EXPECT_EQ(first.header.faces_version, last.header.faces_version);
  EXPECT_NE(first.header.points_version, last.header.points_version);
}

TEST_F(Cgns, FollowsLinksToTheZonesOfEachStep) {
  for (const int form : {CGIO_FILE_ADF, CGIO_FILE_HDF5}) {
    CgnsWriter(scratch.path("b.cgns"), form)
        .zone("z", {3, 2, 2, 2, 1, 1, 0, 0, 0}, cubes(2, 1, 1).points);
    {
      CgnsWriter file(path, form);
      file.integers("Base/steps", "BaseIterativeData_t", {2});
      file.integers("Base/steps/IterationValues", "DataArray_t", {100, 200});
      file.words("Base/steps/ZonePointers", "DataArray_t", {"coarse", "fine"});
      file.link("fine", "b.cgns", "/Base/z");
      file.zone("coarse", {2, 2, 2, 1, 1, 1, 0, 0, 0}, cubes(1, 1, 1).points);
    }
    const Contents first(path, 0), last(path, 1);
    EXPECT_EQ(last.times, (Values{100, 200}));
    EXPECT_EQ(first.zone_cells, (Counts{{"coarse", 1}, {"fine", 0}}));
    EXPECT_EQ(last.zone_cells, (Counts{{"coarse", 0}, {"fine", 2}}));
    EXPECT_NE(first.header.faces_version, last.header.faces_version);
  }
}

TEST_F(Cgns, TurnsCylindricalCoordinates) {
  {
    CgnsWriter file(path, CGIO_FILE_HDF5, 2);
    file.integers("Base/z", "Zone_t", {2, 2, 1, 1, 0, 0});
    file.group("Base/z/GridCoordinates", "GridCoordinates_t");
    file.array("Base/z/GridCoordinates/CoordinateR", {1, 3, 1, 3});
    file.array("Base/z/GridCoordinates/CoordinateTheta", {0, 0, M_PI / 2, M_PI / 2});
  }
  EXPECT_NEAR(Contents(path).area, 4, 1e-9);
}

TEST_F(Cgns, NamesTheNodeThatIsWrong) {
  CgnsWriter(path, CGIO_FILE_HDF5).zone("z", {2, 2, 3, 1, 1, 2, 0, 0, 0}, cubes(1, 1, 1).points);
  EXPECT_TRUE(mentions(error_reading(path),
                       "/Base/z/GridCoordinates/CoordinateX: it has 8 values, but 12 are needed"));
  {
    CgnsWriter file(path, CGIO_FILE_HDF5);
    file.zone("z", {8, 1, 0}, cubes(1, 1, 1).points);
    file.section("cells", CGNS_ENUMV(MIXED), {1, 1}, {CGNS_ENUMV(HEXA_8), 1, 2, 3});
  }
  EXPECT_TRUE(mentions(error_reading(path), "a.cgns, /Base/z/cells/ElementConnectivity"));
}

}  // namespace
}  // namespace weft::test
