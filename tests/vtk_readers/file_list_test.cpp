#include <filesystem>

#include "vtk_readers/cells_read.h"

namespace weft::test {
namespace {

std::string list_of(const std::string& type, const std::string& body,
                    const std::string& attributes = "") {
  return XmlSample().file(type, attributes, body);
}

/// Writes each as `<stem><number><extension>`, and lists them at the times 0, 10, 20...
std::string series_of(const Scratch& scratch, const char* extension, const Names& files) {
  std::string entries;
  for (std::size_t i = 0; i < files.size(); ++i) {
    scratch.write(fmt::format("step{}{}", i, extension), files[i]);
    entries += fmt::format(R"({{"name": "step{}{}", "time": {}}},)", i, extension, 10 * i);
  }
  return scratch.write("a.series", R"({"file-series-version": "1.0", "files": [)" + entries + "]}");
}

/// Two boxes on top of each other, in files with awkward names.
std::string parallel_boxes(const Scratch& scratch, const std::string& type) {
  std::filesystem::create_directory(scratch.path("the parts"));
  std::string pieces = "<Piece/>";
  for (const double z : {0, 2}) {
    scratch.write(fmt::format("the parts/&{}.vtk", z),
                  type == "UnstructuredGrid" ? box_vtu({}, z) : box_lattice({}, type, z));
    pieces += fmt::format("<Piece {} Source='the parts\\&amp;{}.vtk'/>", box_extent(z), z);
  }
  return scratch.write("a.pvtu", list_of("P" + type, pieces, "WholeExtent='0 1 0 1 0 4'"));
}

TEST(ParallelVtk, HasAPieceForEachFile) {
  for (const char* type : {"UnstructuredGrid", "StructuredGrid", "RectilinearGrid"}) {
    const Scratch scratch;
    const CellsRead read(parallel_boxes(scratch, type));
    EXPECT_FALSE(read.header.pieces.at(1).knows_seams);
    expect_boxes(read, {0, 1, 2, 3});
  }
}

TEST(ParallelVtk, OpensALaterPieceOnlyToReadIt) {
  const Scratch scratch;
  const std::string path = parallel_boxes(scratch, "UnstructuredGrid");
  scratch.write("the parts/&2.vtk", "half written");
  const auto source = open_cells(path);
  EXPECT_EQ(source->header(0).pieces.size(), 2);
  EXPECT_EQ(source->open({0}, 0)->read_faces().cell_count, 2);
  EXPECT_TRUE(mentions(cells_error(path), "&2.vtk"));
}

TEST(ParallelVtk, ImagesStayAVolume) {
  const Scratch scratch;
  const std::string path = parallel_boxes(scratch, "ImageData");
  EXPECT_EQ(values_of({path}),
            (Numbers{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4}));
  scratch.write("the parts/&2.vtk", box_lattice({}, "ImageData", 1));
  EXPECT_TRUE(mentions(error_reading({path}), "&2.vtk is damaged"));
  EXPECT_EQ(bytes_of(*open_volume({path}), {{0, 0, 0}, {2, 2, 2}}).size(), 32);
}

TEST(VtkMultiblock, HasAZoneForEachBlock) {
  const Scratch scratch;
  parallel_boxes(scratch, "UnstructuredGrid");
  scratch.write("b.vti", box_lattice({}, "ImageData", 4));
  scratch.write("c.vtr", box_lattice({}, "RectilinearGrid", 6));
  scratch.write("in.vtm", list_of("vtkMultiBlockDataSet", "<DataSet name='core' file='c.vtr'/>"));
  const CellsRead read(scratch.write("a.vtm", list_of("vtkMultiBlockDataSet", R"(
      <DataSet file='a.pvtu'/> <DataSet name='empty'/>
      <Block name='air'><Piece name='core'><DataSet file='b.vti'/></Piece></Block>
      <DataSet name='steel' file='in.vtm'/>)")));
  expect_boxes(read, {0, 1, 2, 3, 4, 5, 6, 7});
  EXPECT_EQ(read.zone_sizes, (std::map<std::string, std::size_t>{{"block0", 4},
                                                                 {"air", 2},
                                                                 {"steel", 2},
                                                                 {"core", 4},
                                                                 {"air/core", 2},
                                                                 {"steel/core", 2}}));
  EXPECT_EQ(read.header.pieces[1].own_zone, 0);
  EXPECT_EQ(read.header.pieces[2].own_zone, -1);
}

TEST(VtkMultiblock, HasPatchesAsFoamToVtkWritesThem) {
  const Scratch scratch;
  scratch.write("a.vtu", box_vtu({}));
  scratch.write("b.vtp", small_vtp({}));
  CellsRead read(scratch.write("a.vtm", list_of("vtkMultiBlockDataSet", R"(
      <DataSet name='internal' file='a.vtu'/>
      <Block name='boundary'><DataSet name='inlet' file='b.vtp'/></Block>)")));
  EXPECT_EQ(read.header.patches.at(0).name, "inlet");
  EXPECT_TRUE(read.header.pieces[0].counts && !read.header.pieces[1].counts);
  EXPECT_EQ(read.cell_ids, (Numbers{0, 1, 0, 1, 2, 3}));
  EXPECT_EQ(read.areas[0], 4);
  EXPECT_EQ(std::ranges::count(read.header.fields, "n", &FieldInfo::name), 0);
}

TEST(VtkCollection, HasTimesAndParts) {
  const Scratch scratch;
  for (const double z : {0, 2, 4}) scratch.write(fmt::format("{}.vtu", z), box_vtu({}, z));
  const std::string entries = R"(<DataSet timestep='1e1' part='0' file='2.vtu'/>
      <DataSet timestep='+5' group='' part='0' file='0.vtu'/><DataSet timestep='5' file='0.vtu'/>
      <DataSet name='fixed' file='4.vtu'/>)";
  const std::string path = scratch.write("a.pvd", list_of("Collection", entries));
  expect_boxes(CellsRead(path, 0), {0, 1, 4, 5});
  expect_boxes(CellsRead(path, 1), {2, 3, 4, 5});
  const auto source = open_cells(path);
  EXPECT_EQ(source->times(), (Numbers{5, 10}));
  const MeshChecksums before = source->checksums(0, 0, 1);
  EXPECT_EQ(source->checksums(0, 0, 2).faces + source->checksums(0, 1, 2).faces, before.faces);
  EXPECT_EQ(source->header(0).zones, (Names{"part0", "fixed"}));

  scratch.write("a.pvd", list_of("Collection", entries + "<DataSet timestep='1' file='0.vtu'/>"));
  source->refresh();
  EXPECT_EQ(source->times(), (Numbers{1, 5, 10}));
  EXPECT_EQ(source->checksums(1, 0, 1).points, before.points);
}

TEST(Series, KeepsTheMeshWhileItIsTheSame) {
  for (const XmlSample& sample : std::vector<XmlSample>{
           {XmlSample::ascii}, {XmlSample::inline_base64}, {XmlSample::appended_raw, "ZLib"}}) {
    XmlSample other = sample;
    const std::string extra = other.array("extra", ValueType::float32, 1, {7, 8});
    const std::string piece = vtu_piece(other, 0, Polyhedra::none, extra);
    const Scratch scratch;
    const auto source =
        open_cells(series_of(scratch, ".vtu",
                             {box_vtu(sample), other.file("UnstructuredGrid", "", piece),
                              box_vtu(sample, 1), box_vtu(sample, 1, Polyhedra::old_layout)}));
    const auto sums = [&](std::size_t time) { return source->checksums(time, 0, 1); };
    EXPECT_EQ(source->header(0).points_version, source->header(1).points_version);
    EXPECT_EQ(sums(0).points, sums(1).points);
    EXPECT_NE(sums(0).points, sums(2).points);
    EXPECT_EQ(sums(0).faces, sums(2).faces);
    EXPECT_NE(sums(2).faces, sums(3).faces);

    const auto cells = source->open({}, 0);
    (void)cells->read_faces();
    EXPECT_EQ(numbers_of(cells->read_points(2)), box_points(1));
    EXPECT_EQ(numbers_of(cells->read_field(source->header(1).fields.back(), 1).values),
              (Numbers{7, 8}));
    EXPECT_TRUE(cells->read_field(source->header(1).fields.back(), 2).values.values.empty());
  }
}

TEST(Series, OfImagesIsAVolumeUnlessTheirGridChanges) {
  const Scratch scratch;
  const std::string image = small_vti({});
  const std::string path = series_of(scratch, ".vti", {image, replaced(image, "10 11", "10 99")});
  EXPECT_EQ(open_volume({path})->header().times, (Numbers{0, 10}));
  EXPECT_EQ(values_of({path}, 0), zero_to_eleven);
  EXPECT_EQ(values_of({path}, 1).back(), 99);

  series_of(scratch, ".vti", {box_lattice({}, "ImageData"), box_lattice({}, "ImageData", 3)});
  expect_boxes(CellsRead(path, 1), {3, 4});
}

TEST(Series, MayListFilesOfOtherFormats) {
  const Scratch scratch;
  DataSpec raw{series_of(scratch, ".raw", {"abcdefgh", "ABCDEFGH"})};
  raw.dimensions = {2, 2, 2};
  raw.type = "uint8";
  EXPECT_EQ(bytes_of(raw, 1), "ABCDEFGH");

  const auto triangle = [](int size) {
    return fmt::format("v 0 0 5\nv {} 0 5\nv 0 2 5\ng wall\nf 1 2 3\n", size);
  };
  CellsRead read(series_of(scratch, ".obj", {triangle(1), triangle(3)}), 1);
  EXPECT_EQ(read.header.patches.at(0).name, "wall");
  EXPECT_NEAR(read.areas[0], 3, 1e-6);
  EXPECT_EQ(read.heights, (Numbers{5, 5, 5}));
  EXPECT_EQ(CellsRead(series_of(scratch, ".vtp", {small_vtp({})})).cell_ids, (Numbers{0, 1, 2, 3}));
}

TEST(FileLists, AreRefusedIfDamagedOrEndless) {
  const auto error = [](const std::string& name, const std::string& text) {
    return cells_error(Scratch().write(name, text));
  };
  const auto naming = [](const char* type, const char* file) {
    return list_of(type, fmt::format("<DataSet timestep='0' file='{}'/>", file));
  };
  EXPECT_TRUE(mentions(error("a.vtm", naming("vtkMultiBlockDataSet", "a.vtm")), "name itself"));
  EXPECT_TRUE(mentions(error("a.vtm", naming("vtkMultiBlockDataSet", "b.vtu")), "b.vtu: No such"));
  EXPECT_TRUE(mentions(error("a.pvd", naming("Collection", "a.pvd")), "a series itself"));
  EXPECT_TRUE(mentions(error("a.vtk", naming("Collection", "a.vtk")), "'Collection'"));
  EXPECT_TRUE(mentions(error("a.pvd", list_of("Collection", "")), "lists no files"));
  EXPECT_TRUE(mentions(error("a.pvd", naming("Collection", "b.vtu").substr(0, 150)), "cut short"));
  EXPECT_TRUE(mentions(error("a.series", "{\"files\": [\n{\"name\""), "line 2"));
  EXPECT_TRUE(mentions(error("a.series", R"({"files": [{"time": 1}]})"), "'name' not found"));
}

}  // namespace
}  // namespace weft::test
