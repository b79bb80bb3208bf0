#include <netcdf.h>

#include "grid_readers/contents.h"

namespace weft::test {
namespace {

class ExodusWriter {
 public:
  using Names = std::vector<std::string>;

  ExodusWriter(const std::string& path, const std::vector<Vec3>& points, int dimensions = 3,
               int format = 0) {
    EXPECT_EQ(nc_create(path.c_str(), format, &file_), NC_NOERR);
    dimension("time_step", NC_UNLIMITED);
    dimension("len_name", 33);
    dimension("num_dim", dimensions);
    dimension("num_nodes", points.size());
    for (int axis = 0; axis < dimensions; ++axis)
      variable(
          std::string("coord") + "xyz" [axis], { "num_nodes" }, along(axis, points));
  }
  ~ExodusWriter() { nc_close(file_); }

  std::string dimension(const std::string& name, std::size_t size) {
    int id = 0;
    nc_redef(file_);
    nc_def_dim(file_, name.c_str(), size, &id);
    return name;
  }

  template <class T = double>
  void variable(const std::string& name, const Names& axes, const std::vector<T>& values,
                const std::string& element_type = "") {
    std::vector<int> ids(axes.size());
    std::vector<std::size_t> first(axes.size()), count(axes.size(), values.size());
    for (std::size_t i = 0; i < axes.size(); ++i) {
      nc_inq_dimid(file_, axes[i].c_str(), &ids[i]);
      if (i == 0) continue;
      nc_inq_dimlen(file_, ids[i], &count[i]);
      count[0] /= count[i];
    }
    int id = 0;
    nc_redef(file_);
    const nc_type type = sizeof(T) == 1 ? NC_CHAR : sizeof(T) == 4 ? NC_INT : NC_DOUBLE;
    nc_def_var(file_, name.c_str(), type, std::ssize(ids), ids.data(), &id);
    nc_put_att_text(file_, id, "elem_type", element_type.size(), element_type.data());
    nc_enddef(file_);
    EXPECT_EQ(nc_put_vara(file_, id, first.data(), count.data(), values.data()), NC_NOERR) << name;
  }

  void list(const std::string& name, const std::vector<int>& values, const std::string& type = "") {
    variable(name, {dimension("size_of_" + name, values.size())}, values, type);
  }
  void names(const std::string& table, const Names& names) {
    std::vector<char> letters(33 * names.size());
    for (std::size_t i = 0; i < names.size(); ++i) names[i].copy(&letters[33 * i], 32);
    variable(table, {dimension("size_of_" + table, names.size()), "len_name"}, letters);
  }
  /// Their ids are 10, 20 and so on.
  void sets(const std::string& kind, const std::string& count, const Names& set_names) {
    std::vector<int> ids;
    while (ids.size() < set_names.size()) ids.push_back(10 * (ids.size() + 1));
    variable(kind + "_prop1", {dimension(count, ids.size())}, ids);
    names(kind + "_names", set_names);
  }
  void block(int number, const std::string& type, std::size_t each, const std::vector<int>& nodes) {
    const std::string n = std::to_string(number);
    variable("connect" + n,
             {dimension("num_el_in_blk" + n, nodes.size() / each),
              dimension("num_nod_per_el" + n, each)},
             nodes, type);
  }
  void one_block(const std::string& type, std::size_t each, const std::vector<int>& nodes) {
    sets("eb", "num_el_blk", {"all"});
    block(1, type, each, nodes);
  }
  /// A side set for each side of the first element, named "1", "2" and so on.
  void all_sides(int count) {
    Names set_names;
    for (int side = 1; side <= count; ++side) {
      set_names.push_back(std::to_string(side));
      list("elem_ss" + set_names.back(), {1});
      list("side_ss" + set_names.back(), {side});
    }
    sets("ss", "num_side_sets", set_names);
  }

 private:
  int file_ = 0;
};

struct Exodus : testing::Test {
  Scratch scratch;
  std::string path = scratch.path("a.e");

  /// A cube with an element variable, whose value is the time.
  void write_cube(const std::string& name, const Values& times) const {
    ExodusWriter file(scratch.path(name), cubes(1, 1, 1).points);
    file.one_block("HEX8", 8, nodes_of(cubes(1, 1, 1)));
    file.variable("time_whole", {"time_step"}, times);
    file.names("name_elem_var", {"t"});
    file.variable("vals_elem_var1eb1", {"time_step", "num_el_in_blk1"}, times);
  }
};

TEST_F(Exodus, ReadsBlocksVariablesAndDisplacementsInEachFormat) {
  const Listing two = cubes(2, 1, 1);
  const std::vector<int> nodes = nodes_of(two);
  for (const int format : {0, NC_64BIT_OFFSET, NC_64BIT_DATA, NC_NETCDF4}) {
    {
      ExodusWriter file(path, two.points, 3, format);
      file.sets("eb", "num_el_blk", {"steel", "void", ""});
      file.block(1, "HEX8", 8, {nodes.begin(), nodes.begin() + 8});
      std::vector<int> quadratic(nodes.begin() + 8, nodes.end());
      quadratic.resize(20, 1);
      file.block(3, "hex20", 20, quadratic);
      file.sets("ss", "num_side_sets", {""});
      file.list("elem_ss1", {2, 1});
      file.list("side_ss1", {2, 6});
      file.variable("time_whole", {"time_step"}, {0.25, 0.5});
      file.names("name_nod_var", {"disp_x", "disp_y", "disp_z"});
      for (int axis = 0; axis < 3; ++axis) {
        Values doubling(12);
        for (const double x : along(axis, two.points)) doubling.push_back(x);
        file.variable("vals_nod_var" + std::to_string(axis + 1), {"time_step", "num_nodes"},
                      doubling);
      }
      file.names("name_elem_var", {"strain"});
      file.variable("vals_elem_var1eb3", {"time_step", "num_el_in_blk3"}, {5, 6});
    }
    const Contents first(path, 0), last(path, 1);
    EXPECT_EQ(last.times, (Values{0.25, 0.5}));
    EXPECT_NEAR(first.volume, 2, 1e-9);
    EXPECT_NEAR(last.volume, 16, 1e-9);
    EXPECT_NE(first.header.points_version, last.header.points_version);
    EXPECT_EQ(last.zone_cells, (Counts{{"steel", 1}, {"void", 0}, {"block_30", 1}}));
    EXPECT_EQ(last.patch_areas, (Areas{{"surface_10", 8}}));
    EXPECT_EQ(last.fields.at("disp").size(), 36);
    EXPECT_EQ(defined(last.fields.at("strain")), (Values{-1, 6}));
    EXPECT_EQ(defined(last.patch_fields.at("strain")), (Values{6, -1}));
    expect_cuts_refused(path, 50);
  }
}

TEST_F(Exodus, NumbersTheSidesOfEachElement) {
  // A box of 2 x 3 x 4.
  std::vector<Vec3> points = cubes(1, 1, 1).points;
  for (Vec3& p : points) p = {2 * p.x, 3 * p.y, 4 * p.z};
  struct Element {
    const char* type;
    std::vector<int> nodes;
    Values areas;
  };
  for (const auto& [type, nodes, areas] :
       {Element{"HEX", {1, 2, 4, 3, 5, 6, 8, 7}, {8, 12, 8, 12, 6, 6}},
        {"TETRA", {1, 2, 3, 5}, {4, std::sqrt(61), 6, 3}},
        {"WEDGE", {1, 2, 3, 5, 6, 7}, {8, 4 * std::sqrt(13), 12, 3, 3}},
        {"PYRAMID", {1, 2, 4, 3, 5}, {4, 3 * std::sqrt(5), 5, 6, 6}},
        {"SHELL4", {1, 2, 4, 3}, {6, 6, 0, 0, 0, 0}}}) {
    for (const int beyond : {0, 1}) {
      {
        ExodusWriter file(path, points);
        file.one_block(type, nodes.size(), nodes);
        file.all_sides(std::ssize(areas) + beyond);
      }
      if (beyond) {
        EXPECT_TRUE(mentions(error_reading(path), "element 1 has no side"));
        continue;
      }
      const Contents read(path);
      for (std::size_t side = 0; side < areas.size(); ++side)
        EXPECT_NEAR(read.patch_areas.at(std::to_string(side + 1)), areas[side], 1e-9) << type;
    }
  }
}

TEST_F(Exodus, ReadsPolyhedraAndPolygons) {
  {
    ExodusWriter file(path, cubes(1, 1, 1).points);
    file.sets("eb", "num_el_blk", {"solid", "flat"});
    file.dimension("num_fa_blk", 1);
    file.list("fbconn1", cube_faces);
    file.list("fbepecnt1", {4, 4, 4, 4, 4, 4});
    file.dimension("num_el_in_blk1", 1);
    file.list("facconn1", {1, 2, 3, 4, 5, 6}, "nfaced");
    file.list("ebepecnt1", {6});
    file.dimension("num_el_in_blk2", 2);
    file.list("connect2", {1, 2, 3, 5, 6, 8, 7}, "NSIDED");
    file.list("ebepecnt2", {3, 4});
    file.all_sides(6);
  }
  const Contents read(path);
  EXPECT_NEAR(read.volume, 1, 1e-9);
  EXPECT_NEAR(read.area, 7.5, 1e-9);
  EXPECT_NEAR(read.patch_areas.at("6"), 1, 1e-9);
}

TEST_F(Exodus, JoinsFlatVectorsAndTensorsOfTheOldLayout) {
  {
    ExodusWriter file(path, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, 2);
    file.one_block("TRI3", 3, {1, 2, 3});
    file.variable("time_whole", {"time_step"}, {3});
    file.names("name_nod_var",
               {"VY", "VX", "s_xx", "s_yy", "s_zz", "s_xy", "s_yz", "s_zx", "e_xx", "e_xy"});
    Values values;
    for (int variable = 1; variable <= 10; ++variable) values.resize(3 * variable, variable);
    file.variable("vals_nod_var", {"time_step", "size_of_name_nod_var", "num_nodes"}, values);
  }
  const Contents read(path);
  EXPECT_EQ(read.times, Values());
  EXPECT_EQ(read.fields.size(), 4);
  EXPECT_EQ(read.fields.at("V"), (Values{2, 1, 0, 2, 1, 0, 2, 1, 0}));
  EXPECT_EQ(read.fields.at("s").size(), 18);
  EXPECT_EQ(read.fields.at("e_xy"), Values(3, 10));
}

TEST_F(Exodus, OpensAllOfADecomposedSetAndItsRestarts) {
  for (const char* name : {"b.ex2.2.0", "b.ex2.2.1"}) write_cube(name, {1, 2, 3});
  for (const char* name : {"b.ex2-s002.3.0", "b.ex2-s002.3.1", "b.ex2-s002.3.2"})
    write_cube(name, {3, 4});
  const std::string any = scratch.path("b.ex2.2.1");
  const Contents before(any, 1), after(any, 2);
  EXPECT_EQ(before.times, (Values{1, 2, 3, 4}));
  EXPECT_EQ(before.fields.at("t"), Values(2, 2));
  EXPECT_EQ(after.fields.at("t"), Values(3, 3));
  EXPECT_NE(before.header.faces_version, after.header.faces_version);
  std::filesystem::remove(scratch.path("b.ex2.2.0"));
  EXPECT_TRUE(mentions(error_reading(any), "b.ex2.2.0 is missing"));
}

TEST_F(Exodus, FindsNewSteps) {
  write_cube("a.e.2.0", {1, 2});
  write_cube("a.e.2.1", {1, 2});
  const Source opened = open_source({scratch.path("a.e.2.0")});
  CellSource& source = *std::get<std::unique_ptr<CellSource>>(opened);
  write_cube("a.e.2.0", {1, 2, 3});
  source.refresh();
  EXPECT_EQ(source.times().size(), 3);
  EXPECT_TRUE(source.is_complete(1));
  EXPECT_FALSE(source.is_complete(2));
}

TEST_F(Exodus, RefusesUnknownElementsAndNodes) {
  ExodusWriter(path, cubes(1, 1, 1).points).one_block("HEX8", 4, {1, 2, 3, 4});
  EXPECT_TRUE(mentions(error_reading(path), "a.e, variable connect1"));
  ExodusWriter(path, cubes(1, 1, 1).points).one_block("TET4", 4, {1, 2, 3, 0});
  EXPECT_TRUE(mentions(error_reading(path), "a.e is damaged: cell 0"));
}

}  // namespace
}  // namespace weft::test
