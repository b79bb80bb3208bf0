#include <hdf5.h>

#include <numeric>

#include <atomic>
#include <chrono>
#include <thread>

#include "grid_readers/contents.h"
#include "io/grids/spin_alarm.h"

namespace weft::test {
namespace {

/// Writes below /VTKHDF.
class HdfWriter {
 public:
  HdfWriter(const std::string& path, const std::string& type, double major = 2)
      : file_(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)),
        parents_(H5Pcreate(H5P_LINK_CREATE)) {
    H5Pset_create_intermediate_group(parents_, 1);
    group("", type);
    attribute("", "Version", {major, 0});
  }
  ~HdfWriter() {
    H5Pclose(parents_);
    H5Fclose(file_);
  }

  void group(const std::string& name, const std::string& type = "") {
    const hid_t group = H5Gcreate2(file_, full(name).c_str(), parents_, H5P_DEFAULT, H5P_DEFAULT);
    if (!type.empty()) {
      const hid_t text = H5Tcopy(H5T_C_S1);
      H5Tset_size(text, type.size());
      put(name, "Type", text, H5Screate(H5S_SCALAR), type.data());
      H5Tclose(text);
    }
    H5Gclose(group);
  }
  void attribute(const std::string& owner, const char* name, const Values& values) {
    const hsize_t size = values.size();
    put(owner, name, H5T_NATIVE_DOUBLE, H5Screate_simple(1, &size, nullptr), values.data());
  }
  /// `shape` leaves out the first axis.
  void array(const std::string& name, const Values& values, std::vector<hsize_t> shape = {},
             hid_t type = H5T_STD_I64BE) {
    shape.insert(shape.begin(),
                 std::reduce(shape.begin(), shape.end(), hsize_t{1}, std::multiplies()));
    shape[0] = values.size() / shape[0];
    const hid_t space = H5Screate_simple(std::ssize(shape), shape.data(), nullptr);
    const hid_t set =
        H5Dcreate2(file_, full(name).c_str(), type, space, parents_, H5P_DEFAULT, H5P_DEFAULT);
    H5Dwrite(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
    H5Dclose(set);
    H5Sclose(space);
  }
  void link(const std::string& name, const std::string& to) {
    H5Lcreate_soft(full(to).c_str(), file_, full(name).c_str(), parents_, H5P_DEFAULT);
  }

  /// Each partition is a cube, of the size that is given for it.
  void cubes_of(const Values& sizes, const std::string& in = "", int type = 12) {
    Values points, nodes, offsets;
    for (const double size : sizes) {
      for (const Vec3& p : cubes(1, 1, 1).points)
        points.insert(points.end(), {p.x * size, p.y * size, p.z * size});
      for (const int node : nodes_of(cubes(1, 1, 1), 0)) nodes.push_back(node);
      offsets.insert(offsets.end(), {0, 8});
    }
    array(in + "Points", points, {3}, H5T_IEEE_F32LE);
    array(in + "Connectivity", nodes);
    array(in + "Offsets", offsets);
    for (const auto& [name, each] :
         {std::pair{"NumberOfPoints", 8}, {"NumberOfCells", 1}, {"NumberOfConnectivityIds", 8}})
      array(in + name, Values(sizes.size(), each));
    if (type != 0) array(in + "Types", Values(sizes.size(), type));
  }

  void steps(const Values& times) {
    group("Steps");
    attribute("Steps", "NSteps", {static_cast<double>(times.size())});
    array("Steps/Values", times, {}, H5T_IEEE_F64LE);
  }

 private:
  static std::string full(const std::string& name) { return "/VTKHDF/" + name; }
  void put(const std::string& owner, const char* name, hid_t type, hid_t space, const void* data) {
    const hid_t object = H5Oopen(file_, full(owner).c_str(), H5P_DEFAULT);
    const hid_t made = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    H5Awrite(made, type, data);
    H5Aclose(made);
    H5Oclose(object);
    H5Sclose(space);
  }

  hid_t file_, parents_;
};

struct Vtkhdf : testing::Test {
  Scratch scratch;
  std::string path = scratch.path("a.vtkhdf");
};

TEST_F(Vtkhdf, ReadsPartitionsAndDropsGhosts) {
  {
    HdfWriter file(path, "UnstructuredGrid", 1);
    file.cubes_of({1, 2, 3});
    file.array("CellData/v", {1, 2, 3, 4, 5, 6}, {2});
    file.array("CellData/vtkGhostType", {0, 1, 0});
  }
  const Contents read(path);
  EXPECT_EQ(read.header.pieces.size(), 3);
  EXPECT_NEAR(read.volume, 28, 1e-9);
  EXPECT_EQ(read.fields, (decltype(read.fields){{"v", {1, 2, 5, 6}}}));
  expect_cuts_refused(path, 20);
}

TEST_F(Vtkhdf, TellsWhichStepsShareCellsAndPoints) {
  {
    HdfWriter file(path, "UnstructuredGrid");
    file.cubes_of({1, 2, 3});
    file.steps({0.5, 1, 2, 4});
    file.array("Steps/PartOffsets", {0, 0, 0, 1});
    file.array("Steps/NumberOfParts", {1, 1, 1, 2});
    file.array("Steps/PointOffsets", {0, 0, 8, 8});
    file.array("Steps/CellOffsets", {0, 0, 0, 1}, {1});
    file.array("Steps/ConnectivityIdOffsets", {0, 0, 0, 8}, {1});
    file.array("Steps/CellDataOffsets/p", {0, 1, 2, 3});
    file.array("CellData/p", {10, 11, 12, 13, 14});
  }
  const Contents first(path, 0), same(path, 1), moved(path, 2), other(path, 3);
  EXPECT_EQ(first.times, (Values{0.5, 1, 2, 4}));
  EXPECT_EQ(same.fields.at("p"), Values{11});
  EXPECT_EQ(same.header.points_version, first.header.points_version);
  EXPECT_EQ(moved.header.faces_version, first.header.faces_version);
  EXPECT_NE(moved.header.points_version, first.header.points_version);
  EXPECT_NEAR(moved.volume, 8, 1e-9);
  EXPECT_NE(other.header.faces_version, first.header.faces_version);
  EXPECT_NEAR(other.volume, 35, 1e-9);
  EXPECT_EQ(other.fields.at("p"), (Values{13, 14}));
}

TEST_F(Vtkhdf, ReadsPolyhedraWhetherOrNotOtherPartitionsAreListed) {
  for (const bool listed : {false, true}) {
    {
      HdfWriter file(path, "UnstructuredGrid");
      file.cubes_of({1, 2}, "", 0);
      file.array("Types", {12, 42});
      const auto add = [&](const char* name, Values of_first, const Values& of_second) {
        if (!listed) of_first.clear();
        of_first.insert(of_first.end(), of_second.begin(), of_second.end());
        file.array(name, of_first);
      };
      Values faces;
      for (const int node : cube_faces) faces.push_back(node - 1);
      add("FaceConnectivity", {}, faces);
      add("FaceOffsets", {0}, {0, 4, 8, 12, 16, 20, 24});
      add("PolyhedronToFaces", {}, {5, 4, 3, 2, 1, 0});
      add("PolyhedronOffsets", {0, 0}, {0, 6});
      add("NumberOfFaces", {0}, {6});
      add("NumberOfFaceConnectivityIds", {0}, {24});
      add("NumberOfPolyhedronToFaceIds", {0}, {6});
    }
    EXPECT_NEAR(Contents(path).volume, 9, 1e-9);
  }
}

TEST_F(Vtkhdf, MakesBlocksZonesAndSurfacesPatches) {
  for (const std::string type : {"MultiBlockDataSet", "PartitionedDataSetCollection"}) {
    {
      HdfWriter file(path, type);
      file.group("fluid", "UnstructuredGrid");
      file.cubes_of({1, 2}, "fluid/");
      file.group("wall", "PolyData");
      file.array("wall/Points", {0, 0, 0, 3, 0, 0, 0, 2, 0, 3, 2, 0}, {3});
      file.array("wall/NumberOfPoints", {4});
      for (const auto& [kind, nodes] :
           {std::pair{"wall/Lines/", Values{0, 3}}, {"wall/Strips/", Values{0, 1, 2, 3}}}) {
        const double size = nodes.size();
        file.array(kind + std::string("Connectivity"), nodes);
        file.array(kind + std::string("Offsets"), {0, size});
        file.array(kind + std::string("NumberOfCells"), {1});
        file.array(kind + std::string("NumberOfConnectivityIds"), {size});
      }
      file.array("wall/CellData/heat", {7, 8});
      file.link("Assembly/fluid", "fluid");
      file.link("Assembly/boundary/wall", "wall");
    }
    const Contents read(path);
    EXPECT_EQ(read.zone_cells, (Counts{{"fluid", 2}, {"wall", 2}}));
    EXPECT_EQ(read.patch_areas, (Areas{{"wall", 6}}));
    EXPECT_EQ(read.fields.at("heat"), (Values{7, 8}));
    EXPECT_EQ(read.header.patches[0].groups.size(), type == "MultiBlockDataSet");
  }
}

TEST_F(Vtkhdf, ReadsBoxesOfAnImageAtAnyStep) {
  Values values(2 * 24);
  std::iota(values.begin(), values.end(), 0);
  {
    HdfWriter file(path, "ImageData");
    file.attribute("", "WholeExtent", {1, 4, 0, 2, 0, 1});
    file.attribute("", "Origin", {5, 6, 7});
    file.attribute("", "Spacing", {1, 2, 3});
    file.attribute("", "Direction", {0, -1, 0, 1, 0, 0, 0, 0, 1});
    file.steps({1, 2});
    file.array("PointData/T", values, {2, 3, 4}, H5T_STD_U16BE);
  }
  const Source source = open_source({path});
  VolumeSource& image = *std::get<std::unique_ptr<VolumeSource>>(source);
  EXPECT_EQ(image.header().grid.to_world.point({0, 1, 1}), (Vec3{3, 7, 10}));
  std::vector<std::uint16_t> read(4);
  image.read(0, 1, {{1, 1, 1}, {3, 3, 2}}, std::as_writable_bytes(std::span(read)), {});
  EXPECT_EQ(read, (std::vector<std::uint16_t>{41, 42, 45, 46}));
}

TEST_F(Vtkhdf, ReadsARectilinearGrid) {
  {
    HdfWriter file(path, "RectilinearGrid");
    file.attribute("", "Dimensions", {3, 2, 2});
    file.array("XCoordinates", {0, 1, 5});
    file.array("YCoordinates", {0, 2});
    file.array("ZCoordinates", {1, 4});
    file.array("CellData/p", {8, 9}, {1, 2});
  }
  const Contents read(path);
  EXPECT_NEAR(read.volume, 30, 1e-9);
  EXPECT_EQ(read.fields.at("p"), (Values{8, 9}));
}

TEST_F(Vtkhdf, SaysWhatIsWrongAndWhere) {
  const auto error_with = [&](const char* type, const std::function<void(HdfWriter&)>& write) {
    {
      HdfWriter file(path, type);
      write(file);
    }
    return error_reading(path);
  };
  EXPECT_TRUE(mentions(error_with("HyperTreeGrid", [](HdfWriter&) {}), "HyperTreeGrid"));
  EXPECT_TRUE(mentions(error_with("UnstructuredGrid", [](auto& f) { f.cubes_of({1}, "", 0); }),
                       "a.vtkhdf, /VTKHDF: Types is missing"));
  EXPECT_TRUE(mentions(error_with("UnstructuredGrid",
                                  [](HdfWriter& file) {
                                    file.cubes_of({1});
                                    file.array("PointData/T", {1, 2, 3});
                                  }),
                       "/VTKHDF/PointData/T: it has 3 entries, but 8 are needed"));
  EXPECT_TRUE(mentions(
      error_with("MultiBlockDataSet", [](auto& f) { f.link("Assembly/loop", "Assembly"); }),
      "contains itself"));
}

TEST(SpinAlarm, GoesOffInAnEndlessLoopButNotWhileWaiting) {
  static std::atomic<bool> rang;
  rang = false;
  const grids::SpinAlarm alarm(std::chrono::milliseconds(10), [] { rang = true; });
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  EXPECT_FALSE(rang);
  while (!rang) continue;
}

}  // namespace
}  // namespace weft::test
