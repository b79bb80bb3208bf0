#include "vtk_readers/cells_read.h"

namespace weft::test {

TEST(VtkGrids, ComeInEveryXmlEncoding) {
  const Scratch scratch;
  for (const XmlSample& sample : every_xml_encoding()) {
    SCOPED_TRACE(sample.label());
    for (const Polyhedra layout : {Polyhedra::none, Polyhedra::old_layout, Polyhedra::new_layout})
      expect_boxes(CellsRead(scratch.write("a.vtu", box_vtu(sample, 0, layout))));
    for (const char* type : {"StructuredGrid", "RectilinearGrid"})
      expect_boxes(CellsRead(scratch.write("a.vts", box_lattice(sample, type, -3))), {-3, -2});
  }
}

TEST(VtkGrids, ComeInLegacyFiles) {
  const Scratch scratch;
  for (const char* kind : {"UNSTRUCTURED", "STRUCTURED", "RECTILINEAR"})
    for (const bool text : {false, true})
      for (const bool version_5 : {false, true})
        expect_boxes(CellsRead(scratch.write("a.vtk", legacy_box(kind, text, version_5))));
  const std::string blanked =
      replaced(legacy_box("STRUCTURED", true), "CELL_DATA",
               "BLANKING 12 unsigned_char\n0 1 1 1 1 1 1 1 1 1 1 1\nCELL_DATA");
  EXPECT_EQ(CellsRead(scratch.write("a.vtk", blanked)).cell_ids, Numbers{1});
}

TEST(VtkGrids, MayHaveSeveralPiecesAndGhosts) {
  for (const char* name : {"vtkGhostType", "vtkGhostLevels"}) {
    XmlSample sample;
    const auto piece = [&](double z, const Values& ghosts) {
      return vtu_piece(sample, z, Polyhedra::none, sample.array(name, ValueType::uint8, 1, ghosts));
    };
    const std::string pieces = piece(0, {0, 1}) + "<Piece NumberOfPoints='0'/>" + piece(0, {1, 0});
    CellsRead read(Scratch().write("a.vtu", sample.file("UnstructuredGrid", "", pieces)));
    EXPECT_EQ(read.header.pieces.size(), 2);
    EXPECT_EQ(read.header.fields.size(), 2);
    EXPECT_EQ(read.faces[FaceRun::seam], 2);
    expect_boxes(std::move(read));
  }
}

TEST(VtkGrids, WithoutCellsArePointClouds) {
  XmlSample sample;
  const std::string piece =
      "<Piece NumberOfPoints='12' NumberOfCells='0'>" + box_xml_points(sample, 0) + "</Piece>";
  const CellsRead read(Scratch().write("a.vtu", sample.file("UnstructuredGrid", "", piece)));
  EXPECT_EQ(read.heights, box_heights(0));
}

TEST(VtkGrids, AreRefusedWhereverTheyAreCut) {
  const Scratch scratch;
  const auto expect_refused = [&](const std::string& bytes, const char* last) {
    const std::string path = scratch.write("a.vtk", bytes);
    for (std::size_t size = bytes.rfind(last); size-- > 0;) {
      std::filesystem::resize_file(path, size);
      ASSERT_TRUE(mentions(cells_error(path), path)) << size << " bytes of " << bytes;
    }
  };
  expect_refused(box_vtu({}, 0, Polyhedra::old_layout), "</VTKFile>");
  expect_refused(box_vtu({XmlSample::appended_raw}, 0, Polyhedra::new_layout), "\n</Appended");
  expect_refused(box_lattice({XmlSample::appended_raw, "ZLib"}, "RectilinearGrid"), "\n</Appended");
  for (const char* kind : {"UNSTRUCTURED", "STRUCTURED", "RECTILINEAR"})
    expect_refused(legacy_box(kind, false), "\nCELL_DATA");
}

TEST(VtkGrids, AreRefusedWithImpossibleCountsOrIndices) {
  const auto error = [](const std::string& text, const char* from, const char* to) {
    return cells_error(Scratch().write("a.vtk", replaced(text, from, to)));
  };
  const std::string before = box_vtu({}, 0, Polyhedra::old_layout);
  const std::string since = box_vtu({}, 0, Polyhedra::new_layout);
  EXPECT_TRUE(mentions(error(before, "\n0 1 3 2", "\n0 1 3 12"), "cell 0 uses a point"));
  EXPECT_TRUE(mentions(error(before, "\n0 1 3 2", "\n0 1 3 -2"), "cell 0 uses a point"));
  EXPECT_TRUE(mentions(error(before, "8 16", "17 16"), "offsets"));
  EXPECT_TRUE(mentions(error(before, "12 42", "10 42"), "cell 0 has 8 points"));
  EXPECT_TRUE(mentions(error(before, "-1 31", "-1 32"), "faces of cell 1"));
  EXPECT_TRUE(mentions(error(before, "-1 31", "-1"), "faces of cell 1"));
  EXPECT_TRUE(mentions(error(before, "-1 31", "-1 30"), "do not add up"));
  EXPECT_TRUE(mentions(error(before, "faceoffsets", "other"), "do not add up"));
  EXPECT_TRUE(mentions(error(since, "5 4 3 2 1 0", "6 4 3 2 1 0"), "faces of cell 1"));
  EXPECT_TRUE(mentions(error(since, "20 24", "20 25"), "offsets"));
  EXPECT_TRUE(
      mentions(error(legacy_box("STRUCTURED", true), "POINTS 12 float\n0 0 0", "POINTS 11 float\n"),
               "11 POINTS, but needs 12"));
  EXPECT_TRUE(mentions(error(legacy_box("UNSTRUCTURED", true), "TYPES 2\n12", "TYPES 1\n"),
                       "1 CELL_TYPES, but needs 2"));
}

}  // namespace weft::test
