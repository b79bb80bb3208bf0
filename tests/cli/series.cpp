#include "series.h"

#include <fmt/core.h>

namespace weft::test {
namespace {

std::string foam_file(std::string_view type, std::string_view body) {
  return fmt::format("FoamFile {{ version 2.0; format ascii; class {}; object a; }}\n{}\n", type,
                     body);
}

}  // namespace

Series::Series() {
  folder.write("series.nrrd",
               "NRRD0004\ntype: float\ndimension: 4\nsizes: 2 2 2 4\nencoding: ascii\n"
               "kinds: space space space time\n\n"
               "0 0 0 0 0 0 0 0 1 1 1 1 1 1 1 1 2 2 2 2 2 2 2 2 4 4 4 4 4 4 4 4\n");
}

void Series::write_case() const {
  const std::string mesh = "run/constant/polyMesh/";
  folder.write("run/system/controlDict", foam_file("dictionary", ""));
  folder.write(mesh + "points", foam_file("vectorField", R"(12(
      (0 0 0) (1 0 0) (2 0 0) (0 1 0) (1 1 0) (2 1 0)
      (0 0 1) (1 0 1) (2 0 1) (0 1 1) (1 1 1) (2 1 1)))"));
  folder.write(mesh + "faces", foam_file("faceList", R"(11(
      4(1 4 10 7) 4(0 6 9 3) 4(2 5 11 8) 4(0 1 7 6) 4(1 2 8 7) 4(3 9 10 4) 4(4 10 11 5)
      4(0 3 4 1) 4(1 4 5 2) 4(6 7 10 9) 4(7 8 11 10)))"));
  folder.write(mesh + "owner", foam_file("labelList", "11(0 0 1 0 1 0 1 0 1 0 1)"));
  folder.write(mesh + "neighbour", foam_file("labelList", "1(1)"));
  folder.write(mesh + "boundary", foam_file("polyBoundaryMesh", R"(2(
      in:1%a.b { type patch; nFaces 1; startFace 1; }
      walls { type wall; nFaces 9; startFace 2; }))"));
}

void Series::write_step(const std::string& name, double left, double right) const {
  folder.write(name + "/p", foam_file("volScalarField", fmt::format(R"(
      dimensions [0 2 -2 0 0 0 0];
      internalField nonuniform List<scalar> 2({} {});
      boundaryField {{ ".*" {{ type zeroGradient; }} }})",
                                                                    left, right)));
}

std::vector<int> Series::quarters() const {
  std::vector<int> grays;
  for (;;) {
    const std::string name = fmt::format("f_{:04}.png", grays.size());
    if (!std::filesystem::exists(folder.path(name))) return grays;
    grays.push_back((middle_of(png(name)).g + 32) / 64);
  }
}

}  // namespace weft::test
